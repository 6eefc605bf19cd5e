#include "ir/tensorize/binding.h"

#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/core/walk.h"
#include "ir/text/print.h"

static const LsExpr *renew(LsArena *arena, const LsExpr *e, LsSubst *subst) {
  if (e && e->kind == LS_EXPR_VAR && !ls_subst_lookup(subst, e))
    ls_subst_var(arena, subst, e, ls_var(arena, e->name, e->type));
  return ls_substitute(arena, subst, e);
}

const LsBuffer *ls_view_renew(LsArena *arena, const LsBuffer *declared, LsSubst *subst) {
  LsBuffer fields = *declared;
  fields.id = 0;
  fields.data = NULL;
  fields.shape = ls_substitute_all(arena, subst, declared->shape);
  fields.elem_offset = renew(arena, declared->elem_offset, subst);
  fields.strides = (LsExprs){0};
  LS_EACH (stride, declared->strides)
    ls_list_push(arena, &fields.strides, renew(arena, stride, subst));
  const LsBuffer *view = ls_buffer_new(arena, fields);
  ls_subst_buffer(arena, subst, declared, view);
  return view;
}

typedef struct {
  LsKnown known;
  LsComparison *comparison;
  const LsBuffer *declared;
  LsRegion window;
  LsExprs strides; /* of the window's buffer */
} View;

static LsExprs strides_of(LsKnown known, const LsBuffer *buffer) {
  if (buffer->strides.len == buffer->shape.len)
    return buffer->strides;
  LsExprs strides = ls_list_copy(known.arena, buffer->shape);
  const LsExpr *stride = ls_int(known.arena, LS_INT32, 1);
  for (int i = strides.len - 1; i >= 0; i--) {
    strides.items[i] = ls_simplify(known, stride);
    stride = ls_mul(known.arena, stride, buffer->shape.items[i]);
  }
  return strides;
}

static LsMismatch *report(const View *view, LsMismatchKind kind, const char *ours,
                          const char *theirs, const char *message) {
  const LsBuffer *buffer = view->window.buffer;
  return ls_comparison_add(view->known.arena, view->comparison,
                           (LsMismatch){.kind = kind,
                                        .ours = {buffer->id, ours},
                                        .theirs = {view->declared->id, theirs},
                                        .buffer = buffer,
                                        .message = message});
}

static void check_kind(const View *view) {
  LsArena *arena = view->known.arena;
  const LsBuffer *ours = view->window.buffer, *theirs = view->declared;
  const char *our_type = ls_type_name(arena, ours->type);
  const char *their_type = ls_type_name(arena, theirs->type);
  if (!ls_type_equal(ours->type, theirs->type))
    report(view, LS_MISMATCH_TYPE, our_type, their_type,
           ls_format(arena, "`%s` holds %s, but the implementation declares `%s` as %s", ours->name,
                     our_type, theirs->name, their_type));
  if (!g_str_equal(ours->scope, theirs->scope))
    report(view, LS_MISMATCH_SCOPE, ours->scope, theirs->scope,
           ls_format(arena, "`%s` lies in %s memory, but the implementation takes `%s` from %s",
                     ours->name, ours->scope, theirs->name, theirs->scope));
}

static void check_dimension(const View *view, int dimension, int leading) {
  LsArena *arena = view->known.arena;
  const LsBuffer *ours = view->window.buffer, *theirs = view->declared;
  const LsExpr *extent = view->window.ranges.items[leading + dimension].extent;
  const LsExpr *size = theirs->shape.items[dimension];
  if (size->kind == LS_EXPR_INT && !ls_prove_equal(view->known, extent, size))
    report(view, LS_MISMATCH_EXTENT, NULL, NULL,
           ls_format(
               arena,
               "the tile of `%s` is %s long in dimension %d, but the implementation's `%s` is %s",
               ours->name, ls_print_expr(arena, extent), leading + dimension, theirs->name,
               ls_print_expr(arena, size)));
  if (dimension >= theirs->strides.len || theirs->strides.items[dimension]->kind != LS_EXPR_INT)
    return;
  const LsExpr *actual = view->strides.items[leading + dimension];
  const LsExpr *fixed = theirs->strides.items[dimension];
  if (ls_prove_equal(view->known, actual, fixed))
    return;
  const char *our_text = ls_print_expr(arena, actual), *their_text = ls_print_expr(arena, fixed);
  report(view, LS_MISMATCH_STRIDE, our_text, their_text,
         ls_format(arena, "the implementation fixes `%s.strides[%d]` at %s, but in `%s` it is %s",
                   theirs->name, dimension, their_text, ours->name, our_text))
      ->dimension = dimension;
}

static void check_offset(const View *view) {
  LsArena *arena = view->known.arena;
  const LsBuffer *ours = view->window.buffer, *theirs = view->declared;
  const LsExpr *zero = ls_int(arena, LS_INT32, 0);
  const LsExpr *offset = zero;
  for (int i = 0; i < view->strides.len; i++)
    offset = ls_add(arena, offset,
                    ls_mul(arena, view->window.ranges.items[i].min, view->strides.items[i]));
  offset = ls_simplify(view->known, offset);
  const char *text = ls_print_expr(arena, offset);
  const LsExpr *wanted = theirs->elem_offset ? theirs->elem_offset : zero;
  if (wanted->kind == LS_EXPR_INT && !ls_prove_equal(view->known, offset, wanted))
    report(view, LS_MISMATCH_OFFSET, text, NULL,
           ls_format(arena,
                     "the tile of `%s` starts at element %s, but the implementation's `%s` "
                     "has no `offset_factor`, which fixes its start at %s",
                     ours->name, text, theirs->name, ls_print_expr(arena, wanted)));
  else if (theirs->offset_factor > 1 &&
           !ls_prove_equal(view->known,
                           ls_binary_int(arena, LS_EXPR_FLOORMOD, offset, theirs->offset_factor),
                           zero))
    report(view, LS_MISMATCH_OFFSET, text, NULL,
           ls_format(arena,
                     "the tile of `%s` starts at element %s, but the `offset_factor` of `%s` "
                     "asks for a multiple of %d",
                     ours->name, text, theirs->name, theirs->offset_factor));
}

void ls_view_check(LsKnown known, LsComparison *comparison, const LsBuffer *declared,
                   LsRegion window) {
  View view = {known, comparison, declared, window, strides_of(known, window.buffer)};
  check_kind(&view);
  int leading = window.ranges.len - declared->shape.len;
  if (leading < 0) {
    report(&view, LS_MISMATCH_INDEX, NULL, NULL,
           ls_format(known.arena, "the implementation's `%s` has more dimensions than `%s`",
                     declared->name, window.buffer->name));
    return;
  }
  for (int i = 0; i < declared->shape.len; i++)
    check_dimension(&view, i, leading);
  check_offset(&view);
}

gboolean ls_view_overruns_rows(LsArena *arena, const LsFunc *implementation, int index) {
  const LsBuffer *view = implementation->params.items[index].buffer;
  if (view->strides.len > 0 || view->shape.len < 2 ||
      ls_list_last(view->shape)->kind != LS_EXPR_INT)
    return FALSE;
  LsExprs loads = ls_stmt_collect_exprs(arena, implementation->root, LS_EXPR_LOAD);
  LS_EACH (load, loads)
    if (load->buffer == view &&
        ls_list_last(load->args)->type.lanes > ls_list_last(view->shape)->value)
      return TRUE;
  return FALSE;
}

gboolean ls_window_is_contiguous(LsRegion window) {
  int first = 0;
  while (first < window.ranges.len && ls_expr_is_int(window.ranges.items[first].extent, 1))
    first++;
  for (int i = first + 1; i < window.ranges.len; i++) {
    const LsExpr *size = window.buffer->shape.items[i];
    if (size->kind != LS_EXPR_INT || !ls_expr_is_int(window.ranges.items[i].extent, size->value))
      return FALSE;
  }
  return TRUE;
}
