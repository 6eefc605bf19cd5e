#include "ir/tensorize/matcher.h"

#include "ir/arith/simplify.h"
#include "ir/core/fold.h"

LsMismatch *ls_matcher_report(LsMatcher *matcher, LsMismatch fields, const char *format, ...) {
  va_list args;
  va_start(args, format);
  fields.message = ls_vformat(matcher->arena, format, args);
  va_end(args);
  return ls_comparison_add(matcher->arena, &matcher->result, fields);
}

const LsMismatch *ls_matcher_cause(const LsMatcher *matcher, guint kinds, const LsBuffer *buffer) {
  LS_EACH (mismatch, matcher->result.mismatches)
    if ((kinds & (1u << mismatch->kind)) &&
        (!buffer || !mismatch->buffer || mismatch->buffer == buffer))
      return mismatch;
  return NULL;
}

gboolean ls_matcher_equal(const LsMatcher *matcher, const LsExpr *ours, const LsExpr *theirs) {
  theirs = ls_substitute(matcher->arena, &matcher->to_ours, theirs);
  if (ours->type.lanes != theirs->type.lanes)
    return FALSE;
  if (!ls_type_is_integer(ours->type) || !ls_type_is_integer(theirs->type) || ours->type.lanes > 1)
    return ls_expr_equal(ls_simplify(matcher->known, ours), ls_simplify(matcher->known, theirs));
  return ls_prove_equal(matcher->known, ours, ls_cast(matcher->arena, ours->type, theirs));
}
