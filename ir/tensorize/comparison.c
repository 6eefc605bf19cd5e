#include "ir/tensorize/comparison.h"

static const LsMismatchClass classes[] = {
    [LS_MISMATCH_PREDICATE] = {"tensorize/predicate", LS_ASPECT_EXTENTS, FALSE,
                               "BlockRealizeNode predicate do not match"},
    [LS_MISMATCH_INIT] = {"tensorize/init", LS_ASPECT_BODY, FALSE,
                          "BlockNode read buffers regions do not match"},
    [LS_MISMATCH_LOOP_COUNT] = {"tensorize/loops", LS_ASPECT_LOOPS, FALSE,
                                "CompareBufferRegion buffer extent mismatch"},
    [LS_MISMATCH_UNIT_LOOP] = {"tensorize/loops", LS_ASPECT_LOOPS, TRUE,
                               "CompareArray array size mismatch"},
    [LS_MISMATCH_LOOP_ORDER] = {"tensorize/loops", LS_ASPECT_LOOPS, FALSE,
                                "BlockRealizeNode iter_values do not match"},
    [LS_MISMATCH_LOOP_FORM] = {"tensorize/loops", LS_ASPECT_LOOPS, FALSE, NULL},
    [LS_MISMATCH_EXTENT] = {"tensorize/extent", LS_ASPECT_EXTENTS, FALSE,
                            "CompareBufferRegion buffer extent mismatch"},
    [LS_MISMATCH_AXIS_ORDER] = {"tensorize/loops", LS_ASPECT_LOOPS, TRUE,
                                "BlockRealizeNode iter_values do not match"},
    [LS_MISMATCH_AXIS_KIND] = {"tensorize/axis-kind", LS_ASPECT_AXIS_KINDS, FALSE,
                               "BlockNode iter_vars do not match"},
    [LS_MISMATCH_TYPE] = {"tensorize/dtype", LS_ASPECT_TYPES, FALSE,
                          "CompareBuffer buffer mismatch"},
    [LS_MISMATCH_SCOPE] = {"tensorize/scope", LS_ASPECT_SCOPES, FALSE,
                           "CompareBuffer buffer mismatch"},
    [LS_MISMATCH_OPERATOR] = {"tensorize/operator", LS_ASPECT_BODY, FALSE, "Expression mismatch"},
    [LS_MISMATCH_COMMUTED] = {"tensorize/operator", LS_ASPECT_BODY, TRUE, "Expression mismatch"},
    [LS_MISMATCH_BUFFER] = {"tensorize/operator", LS_ASPECT_BODY, FALSE,
                            "BlockNode read buffers regions do not match"},
    [LS_MISMATCH_INDEX] = {"tensorize/index", LS_ASPECT_BODY, FALSE,
                           "CompareBufferRegion buffer region min mismatch"},
    [LS_MISMATCH_INDIRECT] = {"tensorize/indirect-index", LS_ASPECT_BODY, TRUE,
                              "CompareBufferRegion buffer region min mismatch"},
    [LS_MISMATCH_REGION] = {"tensorize/regions", LS_ASPECT_REGIONS, TRUE,
                            "CompareBufferRegion buffer extent mismatch"},
    [LS_MISMATCH_REGION_LIST] = {"tensorize/regions", LS_ASPECT_REGIONS, TRUE,
                                 "BlockNode read buffers regions do not match"},
    [LS_MISMATCH_STRIDE] = {"tensorize/stride", LS_ASPECT_LAYOUT, FALSE,
                            "The buffer match constraint for strides unmet"},
    [LS_MISMATCH_OFFSET] = {"tensorize/offset", LS_ASPECT_LAYOUT, FALSE,
                            "The source elem_offset does not satisfy the offset_factor"},
};

const LsMismatchClass *ls_mismatch_class(LsMismatchKind kind) {
  return &classes[kind];
}

const char *ls_aspect_name(LsAspect aspect) {
  static const char *const names[LS_N_ASPECTS] = {
      "loops", "extents", "axis kinds", "types", "scopes", "regions", "body", "layout",
  };
  return names[aspect];
}

static gboolean ranks_before(const LsMismatch *a, const LsMismatch *b) {
  return !a->follows && (b->follows || a->kind < b->kind);
}

LsMismatch *ls_comparison_add(LsArena *arena, LsComparison *comparison, LsMismatch fields) {
  if (fields.follows && fields.follows->follows)
    fields.follows = fields.follows->follows;
  LsMismatch *mismatch = ls_arena_copy(arena, &fields, sizeof fields);
  int position = comparison->mismatches.len;
  while (position > 0 && ranks_before(mismatch, comparison->mismatches.items[position - 1]))
    position--;
  /* The matcher backtracks to earlier lists, so those must stay as they were. */
  ls_list_seal(&comparison->mismatches);
  ls_list_insert(arena, &comparison->mismatches, position, mismatch);
  return mismatch;
}

const LsMismatch *ls_comparison_find(const LsComparison *comparison, LsMismatchKind kind) {
  LS_EACH (mismatch, comparison->mismatches)
    if (mismatch->kind == kind)
      return mismatch;
  return NULL;
}

const LsBufferPair *ls_comparison_buffer(const LsComparison *comparison, const LsBuffer *buffer) {
  for (int i = 0; i < comparison->buffers.len; i++) {
    const LsBufferPair *pair = &comparison->buffers.items[i];
    if (pair->ours == buffer || pair->theirs == buffer)
      return pair;
  }
  return NULL;
}

const LsStmt *ls_comparison_partner(const LsComparison *comparison, const LsStmt *stmt) {
  LS_EACH (pair, comparison->stmts)
    if (pair.ours && pair.theirs && (pair.ours->id == stmt->id || pair.theirs->id == stmt->id))
      return pair.ours->id == stmt->id ? pair.theirs : pair.ours;
  return NULL;
}

gboolean ls_comparison_is_only_form(const LsComparison *comparison) {
  LS_EACH (mismatch, comparison->mismatches)
    if (!mismatch->follows && !classes[mismatch->kind].only_form)
      return FALSE;
  return comparison->mismatches.len > 0;
}

int ls_comparison_cost(const LsComparison *comparison) {
  enum {
    CONSEQUENCE = 1,
    FORM = 8,
    SUBSTANCE = 32
  };
  int cost = 0;
  LS_EACH (mismatch, comparison->mismatches) {
    if (mismatch->follows)
      cost += CONSEQUENCE;
    else
      cost += ls_mismatch_class(mismatch->kind)->only_form ? FORM : SUBSTANCE;
  }
  return cost;
}

static void explain_cause(LsArena *arena, LsDiag *diag, const LsMismatch *cause) {
  if (diag->message != cause->message)
    ls_diag_note(arena, diag, "also: %s", cause->message);
  if (cause->underneath)
    ls_diag_note(arena, diag, "%s", cause->underneath);
  if (cause->ours.node)
    ls_diag_label(arena, diag, cause->ours.node, "%s", cause->message);
}

LsDiag *ls_comparison_diag(LsArena *arena, LsComparison *comparison, LsSpan span) {
  const LsMismatch *first = comparison->mismatches.items[0];
  const LsMismatchClass *class = &classes[first->kind];
  LsDiag *diag = ls_diag_new(arena, class->code, span, "%s", first->message);
  diag->message = first->message;
  diag->comparison = comparison;
  diag->tvm_says = class->tvm_says ? class->tvm_says : "The stmt doesn't match the tensor intrin";
  LS_EACH (mismatch, comparison->mismatches)
    if (!mismatch->follows)
      explain_cause(arena, diag, mismatch);
  if (ls_comparison_is_only_form(comparison))
    ls_diag_note(arena, diag,
                 "the description is right: both sides compute the same, and it is TVM's "
                 "comparator that cannot tell");
  return diag;
}
