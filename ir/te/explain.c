#include "ir/te/explain.h"

#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/text/print.h"

const char *ls_te_explain_attach(const LsTePlan *plan, const LsPlacement *placement) {
  const LsStage *stage = placement->stage;
  if (stage->attach_type != LS_ATTACH_SCOPE)
    return stage->attach_type == LS_ATTACH_INLINE ? "inline" : "root";
  const LsTeAxis *axis = placement->attach.axis ? placement->attach.axis : stage->attach_axis;
  return ls_format(plan->arena, "inside %s of %s", axis->var->name, stage->attach_stage->name);
}

static gboolean has_region(const LsTePlan *plan, const LsPlacement *placement) {
  return plan->has_bounds && ls_placement_has_loops(placement);
}

const char *ls_te_explain_buffer(const LsTePlan *plan, const LsPlacement *placement) {
  LsArena *arena = plan->arena;
  if (placement->inlined)
    return "no buffer";
  const LsBuffer *tensor = placement->stage->origin->outputs.items[0];
  LsStrings types = {0};
  LS_EACH (output, placement->stage->origin->outputs)
    ls_list_push(arena, &types, ls_type_name(arena, output->type));
  const char *kind =
      ls_format(arena, "%s %s", placement->scope, ls_strings_join(arena, types, ", "));
  if (!has_region(plan, placement))
    return ls_format(arena, "%s[%s]%s", kind, ls_print_exprs(arena, tensor->shape),
                     ls_placement_has_loops(placement) ? " as declared" : "");

  LsExprs shape = {0};
  LS_EACH (range, placement->region)
    ls_list_push(arena, &shape, range.extent);
  const LsExpr *size = ls_placement_size(plan, placement);
  const char *of_whole =
      ls_exprs_equal(shape, tensor->shape)
          ? ""
          : ls_format(arena, " of %s", ls_print_expr(arena, ls_buffer_size(arena, tensor)));
  return ls_format(arena, "%s[%s], %s%s element%s", kind, ls_print_exprs(arena, shape),
                   ls_print_expr(arena, size), of_whole,
                   ls_expr_is_int(size, 1) && !*of_whole ? "" : "s");
}

LsStrings ls_te_explain_loops(const LsTePlan *plan, const LsPlacement *placement) {
  LsArena *arena = plan->arena;
  LsStrings loops = {0};
  if (!ls_placement_has_loops(placement))
    return loops;
  LS_EACH (leaf, placement->stage->leaves) {
    LsStageLoop loop = {placement, leaf};
    LsLoopKind kind = ls_stage_mark(placement->stage, leaf)->kind;
    LsStrings words = {0};
    ls_list_push(arena, &words, leaf->var->name);
    if (plan->has_bounds)
      ls_list_push(arena, &words, ls_print_expr(arena, ls_stage_loop_extent(loop)));
    if (kind != LS_LOOP_SERIAL)
      ls_list_push(arena, &words,
                   kind == LS_LOOP_THREAD ? ls_stage_loop_thread(loop) : ls_loop_kind_name(kind));
    ls_list_push(arena, &loops, ls_strings_join(arena, words, " "));
  }
  return loops;
}

LsStrings ls_te_explain_axes(const LsTePlan *plan, const LsPlacement *placement) {
  LsArena *arena = plan->arena;
  LsStrings lines = {0};
  LS_EACH (relation, placement->stage->relations) {
    const char *whole = relation.whole->var->name;
    const char *outer = relation.outer->var->name;
    const char *inner = relation.inner->var->name;
    if (relation.kind == LS_RELATION_FUSE) {
      ls_list_push(arena, &lines, ls_format(arena, "fuse %s, %s → %s", outer, inner, whole));
      continue;
    }
    gboolean in_parts = relation.kind == LS_RELATION_SPLIT_IN_PARTS;
    ls_list_push(arena, &lines,
                 ls_format(arena, "split %s %s %s → %s, %s", whole, in_parts ? "into" : "by",
                           ls_print_expr(arena, relation.amount), outer, inner));
  }
  return lines;
}

/* For each dimension, whether a read listed so far reaches the start, and the end, of
 * the region. */
typedef struct {
  gboolean start, end;
} Reached;

static gboolean reaches_new_edge(LsKnown known, LsRanges needs, LsRanges region, Reached *reached) {
  gboolean is_new = FALSE;
  for (int i = 0; i < region.len; i++) {
    LsRange need = needs.items[i];
    LsRange whole = region.items[i];
    /* A region's edge may be the least of several starts, so what counts is not being inside it. */
    gboolean start = !ls_prove(known, ls_lt(known.arena, whole.min, need.min));
    gboolean end = !ls_prove(known, ls_lt(known.arena, ls_range_end(known.arena, need),
                                          ls_range_end(known.arena, whole)));
    is_new |= (start && !reached[i].start) || (end && !reached[i].end);
    reached[i].start |= ls_prove_equal(known, whole.min, need.min);
    reached[i].end |=
        ls_prove_equal(known, ls_range_end(known.arena, need), ls_range_end(known.arena, whole));
  }
  return is_new || region.len == 0;
}

static LsStrings describe_needs(LsArena *arena, LsTeAxes axes, LsRanges needs) {
  LsStrings lines = {0};
  for (int i = 0; i < needs.len; i++)
    ls_list_push(arena, &lines,
                 ls_format(arena, "%s: %s from %s", axes.items[i]->var->name,
                           ls_print_expr(arena, needs.items[i].extent),
                           ls_print_expr(arena, needs.items[i].min)));
  return lines;
}

LsSizeReasons ls_te_explain_size(const LsTePlan *plan, const LsPlacement *placement) {
  LsArena *arena = plan->arena;
  LsSizeReasons reasons = {0};
  Reached *reached = ls_new_array(arena, Reached, placement->region.len);
  LS_EACH (read, placement->reads) {
    if (!reaches_new_edge(plan->known, read.needs, placement->region, reached))
      continue;
    LsSizeReason reason = {.read =
                               ls_format(arena, "%s reads [%s]", read.reader->stage->origin->name,
                                         ls_print_exprs(arena, read.load->args)),
                           .needs = describe_needs(arena, placement->stage->op->axes, read.needs)};
    ls_list_push(arena, &reasons, reason);
  }
  return reasons;
}
