/* Where each stage goes, and what can be wrong with that. A stage that cannot be inlined or
 * attached as asked stays at the root, so that one mistake gives one fault. */
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/substitute.h"
#include "ir/core/walk.h"
#include "ir/te/edit.h"
#include "ir/te/planning.h"

/* Inlining a stage that is read twice doubles its reader, so a short chain can grow without end. */
#define MAX_INLINED_NODES 100000

#define FAULT(plan, fields, ...)                                                                   \
  ls_te_add_fault((plan)->arena, &(plan)->faults, fields, __VA_ARGS__)

static const char *name_of(const LsPlacement *placement) {
  return placement->stage->origin->name;
}

static LsStageFault fault_of(const LsPlacement *placement, const LsTeOp *other,
                             const LsTeAxis *axis) {
  return (LsStageFault){.stage = placement->stage->origin, .other = other, .axis = axis};
}

static LsPlacement *producer_of(const LsTePlan *plan, const LsBuffer *tensor) {
  LS_EACH (placement, plan->placements)
    if (ls_list_has(placement->stage->origin->outputs, tensor))
      return placement;
  g_assert_not_reached();
}

typedef struct {
  LsRewriter rewriter;
  const LsTePlan *plan;
} Inliner;

static const LsExpr *inline_load(LsRewriter *rewriter, const LsExpr *e) {
  e = ls_rewrite_operands(rewriter, e);
  if (e->kind != LS_EXPR_LOAD)
    return e;
  const LsPlacement *producer = producer_of(((Inliner *)rewriter)->plan, e->buffer);
  if (!producer->inlined)
    return e;
  LsSubst indices = {0};
  for (int i = 0; i < e->args.len; i++) {
    const LsVar *var = producer->stage->op->axes.items[i]->var;
    ls_subst_var(rewriter->arena, &indices, var,
                 ls_cast(rewriter->arena, var->type, e->args.items[i]));
  }
  return ls_substitute(rewriter->arena, &indices, producer->bodies.items[0]);
}

static gboolean is_too_large(const LsExpr *body) {
  return body->depth > LS_MAX_EXPR_DEPTH || body->n_terms >= MAX_INLINED_NODES;
}

static gboolean can_inline(const LsPlacement *placement) {
  return !placement->stage->is_output && placement->bodies.len == 1 &&
         placement->bodies.items[0]->kind != LS_EXPR_REDUCE &&
         !is_too_large(placement->bodies.items[0]);
}

static void inline_stages(LsTePlan *plan) {
  Inliner inliner = {{.arena = plan->arena, .expr = inline_load}, plan};
  LS_EACH (placement, plan->placements) {
    placement->bodies = ls_rewrite_exprs(&inliner.rewriter, placement->stage->op->bodies);
    placement->inlined = placement->stage->attach_type == LS_ATTACH_INLINE && can_inline(placement);
    if (placement->inlined)
      continue;
    LsBuffers inputs = ls_te_inputs(plan->arena, placement->bodies);
    LS_EACH (input, inputs) {
      LsPlacement *producer = producer_of(plan, input);
      if (!ls_list_has(producer->readers, placement))
        ls_list_push(plan->arena, &producer->readers, placement);
    }
  }
}

static const LsPlacement *parent_of(const LsTePlan *plan, const LsPlacement *placement) {
  const LsStage *stage = placement->stage;
  gboolean attached = stage->attach_type == LS_ATTACH_SCOPE && !ls_te_is_placeholder(stage->op);
  return attached ? ls_te_placement(plan, stage->attach_stage) : NULL;
}

/* @placement and the stages that it lies in, up to the root or until one comes again. */
static LsPlacements chain_of(const LsTePlan *plan, const LsPlacement *placement) {
  LsPlacements chain = {0};
  for (; placement && !ls_list_has(chain, placement); placement = parent_of(plan, placement))
    ls_list_push(plan->arena, &chain, (LsPlacement *)placement);
  return chain;
}

static gboolean reaches_root(const LsTePlan *plan, const LsPlacement *placement) {
  LsPlacements chain = chain_of(plan, placement);
  return !parent_of(plan, ls_list_last(chain));
}

static void check_cycle(LsTePlan *plan, const LsPlacement *placement) {
  LsPlacements chain = chain_of(plan, placement);
  if (parent_of(plan, ls_list_last(chain)) != placement)
    return;
  LsStrings names = {0};
  LS_EACH (member, chain) {
    /* Its first stage reports a cycle. */
    if (ls_list_find(plan->placements, member) < ls_list_find(plan->placements, placement))
      return;
    ls_list_push(plan->arena, &names, name_of(parent_of(plan, member)));
  }
  LsDiag *diag = FAULT(
      plan, fault_of(placement, placement->stage->attach_stage, NULL), "attach/cycle",
      "`%s` is attached inside %s", name_of(placement),
      chain.len == 1 ? "itself"
                     : ls_format(plan->arena, "`%s`",
                                 ls_strings_join(plan->arena, names, "`, which is inside `")));
  LS_EACH (member, chain)
    ls_diag_label(plan->arena, diag, member->stage->id, "inside `%s`",
                  name_of(parent_of(plan, member)));
  ls_diag_note(plan->arena, diag, "none of these stages is at the root, so none has a place");
  diag->tvm_says = "Find loop in compute_at attach group";
}

static void find_attach_loop(const LsTePlan *plan, LsPlacement *placement) {
  const LsPlacement *parent = parent_of(plan, placement);
  if (!parent || !reaches_root(plan, placement))
    return;
  const LsTeAxis *axis = ls_stage_follow_axis(parent->stage, placement->stage->attach_axis);
  if (axis)
    placement->attach = (LsStageLoop){parent, axis};
}

static void find_path(LsArena *arena, LsPlacement *placement) {
  for (LsStageLoop at = placement->attach; at.owner; at = at.owner->attach) {
    LsTeAxes leaves = at.owner->stage->leaves;
    for (int i = ls_list_find(leaves, at.axis); i >= 0; i--)
      ls_list_insert(arena, &placement->path, 0, (LsStageLoop){at.owner, leaves.items[i]});
  }
}

/* A buffer without a scope is private to the innermost kind of thread around it. */
static const char *infer_scope(const LsPlacement *placement) {
  static const char *const by_rank[] = {"global", "shared", "local"};
  int rank = 0;
  LS_EACH (loop, placement->path) {
    const char *thread = ls_stage_loop_thread(loop);
    if (thread)
      rank = MAX(rank, ls_te_thread_rank(thread) + 1);
  }
  return placement->stage->scope ? placement->stage->scope : by_rank[rank];
}

static void check_output(LsTePlan *plan, const LsPlacement *placement) {
  LsArena *arena = plan->arena;
  const LsStage *stage = placement->stage;
  gboolean inlined = stage->attach_type == LS_ATTACH_INLINE;
  const char *asked =
      inlined ? "inlined" : ls_format(arena, "attached inside `%s`", stage->attach_stage->name);
  LsDiag *diag = FAULT(plan, fault_of(placement, stage->attach_stage, stage->attach_axis),
                       "attach/output-not-root", "`%s` is an output, so it cannot be %s",
                       name_of(placement), asked);
  ls_diag_label(arena, diag, stage->id, "an output stays at the root");
  if (inlined) {
    ls_diag_note(arena, diag, "an inlined stage stores nothing, but the caller needs all of `%s`",
                 name_of(placement));
    ls_diag_note(arena, diag, "TVM's attach types: 2 is kInline, 1 is kGroupRoot");
    diag->tvm_says = "Check failed: (it != rmap->end()) is false";
    return;
  }
  ls_diag_label(arena, diag, stage->attach_axis->id, "the loop that it was attached at");
  ls_diag_note(arena, diag,
               "`compute_at` moves a producer into its consumer, never the other way: give `%s` "
               "the loops, and attach `%s` inside it",
               name_of(placement), stage->attach_stage->name);
  ls_diag_note(arena, diag, "in TVM's `%d vs. %d`, %d is %s (attached at a loop), %d is %s",
               LS_ATTACH_SCOPE, LS_ATTACH_ROOT, LS_ATTACH_SCOPE,
               ls_attach_type_name(LS_ATTACH_SCOPE), LS_ATTACH_ROOT,
               ls_attach_type_name(LS_ATTACH_ROOT));
  diag->tvm_says = "Check failed: stage.GetAttachSpec()->attach_type == kGroupRoot (4 vs. 1) : "
                   "Output must be attached at root";
}

static void check_inlined(LsTePlan *plan, const LsPlacement *placement) {
  const LsStage *stage = placement->stage;
  LsStageFault fields = fault_of(placement, NULL, NULL);
  const char *name = name_of(placement);
  LsDiag *diag;
  if (placement->inlined) {
    if (stage->relations.len == 0)
      return;
    diag = FAULT(plan, fields, "attach/inlined-loops", "`%s` is inlined, so it has no loops to %s",
                 name, stage->relations.items[0].kind == LS_RELATION_FUSE ? "fuse" : "split");
    diag->tvm_says = "Check failed: (allow_missing) is false";
  } else if (stage->op->reduce_axes.len > 0) {
    diag = FAULT(plan, fields, "attach/inlined-reduction",
                 "`%s` is a reduction, so it cannot be inlined", name);
    ls_diag_note(plan->arena, diag, "it needs loops of its own over %s",
                 ls_te_axis_names(plan->arena, stage->op->reduce_axes, "`"));
    diag->tvm_says = "Reductions are only allowed at the top level of compute.";
  } else if (placement->bodies.len != 1) {
    diag = FAULT(plan, fields, "compute/bad-call", "`%s` %s, so it cannot be inlined", name,
                 placement->bodies.len ? "has several outputs" : "is a placeholder");
    diag->tvm_says = "can only inline compute op with 1 output";
  } else {
    diag = FAULT(plan, fields, "compute/bad-call",
                 "`%s` is too large to inline, with all that is inlined into it", name);
  }
  ls_diag_label(plan->arena, diag, stage->id, "inlined");
}

static void report_stale(LsTePlan *plan, const LsPlacement *placement, const LsPlacement *parent) {
  const LsTeAxis *axis = placement->stage->attach_axis;
  LsDiag *diag = FAULT(plan, fault_of(placement, parent->stage->origin, axis), "attach/stale-axis",
                       "this call does away with the loop `%s` of `%s`, where `%s` is attached",
                       axis->var->name, name_of(parent), name_of(placement));
  ls_diag_label(plan->arena, diag, axis->id, "`%s` is attached here", name_of(placement));
  ls_diag_note(plan->arena, diag, "the loops of `%s` are now %s", name_of(parent),
               ls_te_axis_names(plan->arena, parent->stage->leaves, "`"));
  diag->tvm_says =
      ls_format(plan->arena, "Invalid Schedule: cannot find attach point %s in the schedule of %s",
                axis->var->name, name_of(parent));
}

static const char *describe_place(LsArena *arena, const LsPlacement *placement) {
  LsStageLoop at = placement->attach;
  return at.owner ? ls_format(arena, "at `%s` of `%s`", at.axis->var->name, name_of(at.owner))
                  : "at the root";
}

static void report_outsiders(LsTePlan *plan, const LsPlacement *placement, LsPlacements outsiders) {
  LsArena *arena = plan->arena;
  LsStageLoop at = placement->attach;
  const LsPlacement *first = outsiders.items[0];
  LsDiag *diag = FAULT(
      plan, fault_of(placement, first->stage->origin, placement->stage->attach_axis),
      "attach/not-a-consumer", "`%s` is computed %s, but its reader `%s` is outside that loop",
      name_of(placement), describe_place(arena, placement), name_of(first));
  ls_diag_label(arena, diag, at.axis->id, "`%s` exists only inside this loop", name_of(placement));
  LS_EACH (reader, outsiders) {
    ls_diag_label(arena, diag, reader->stage->id, "reads `%s`", name_of(placement));
    ls_diag_note(arena, diag, "`%s` is computed %s", name_of(reader),
                 describe_place(arena, reader));
  }
  if (at.owner->inlined)
    ls_diag_note(arena, diag, "`%s` is inlined, so its loops do not exist", name_of(at.owner));
  else if (outsiders.len == placement->readers.len)
    ls_diag_note(arena, diag, "nothing inside that loop reads `%s`", name_of(placement));
  diag->tvm_says = ls_format(arena,
                             "Invalid Schedule, cannot find the producer %s along the loop nest "
                             "specified by compute_at of consumer %s",
                             name_of(placement), name_of(first));
}

static void check_attached(LsTePlan *plan, const LsPlacement *placement) {
  const LsPlacement *parent = parent_of(plan, placement);
  if (!parent || !reaches_root(plan, placement))
    return;
  if (!placement->attach.owner) {
    report_stale(plan, placement, parent);
    return;
  }
  LsPlacements outsiders = {0};
  LS_EACH (reader, placement->readers) {
    gboolean is_placed = reader->attach.owner || !parent_of(plan, reader);
    if (is_placed && !ls_placement_is_within(reader, placement->attach))
      ls_list_push(plan->arena, &outsiders, reader);
  }
  if (outsiders.len > 0)
    report_outsiders(plan, placement, outsiders);
}

/* TVM keeps one range for each axis, and so fails on the second stage that it meets with it. */
static void check_own_reduce_axes(LsTePlan *plan, int index) {
  const LsPlacement *placement = plan->placements.items[index];
  LsPlacements earlier = ls_list_slice(plan->placements, 0, index);
  LS_EACH (other, earlier)
    LS_EACH (axis, placement->stage->op->reduce_axes) {
      if (other->stage->is_output || !ls_list_has(other->stage->op->reduce_axes, axis))
        continue;
      LsDiag *diag = FAULT(plan, fault_of(placement, other->stage->origin, axis),
                           "compute/shared-axis", "`%s` reduces over `%s`, which `%s` already uses",
                           name_of(placement), axis->var->name, name_of(other));
      diag->tvm_says = "Check failed: !out_dom_map->count(this->reduce_axis[i])";
      return;
    }
}

static void check_stage(LsTePlan *plan, int index) {
  const LsPlacement *placement = plan->placements.items[index];
  const LsStage *stage = placement->stage;
  if (stage->is_output && stage->attach_type != LS_ATTACH_ROOT)
    check_output(plan, placement);
  else if (stage->attach_type == LS_ATTACH_INLINE)
    check_inlined(plan, placement);
  else
    check_attached(plan, placement);
  check_own_reduce_axes(plan, index);
}

LsTePlan *ls_te_place_stages(LsArena *arena, const LsTeSchedule *schedule) {
  LsTePlan *plan = ls_new(arena, LsTePlan);
  *plan = (LsTePlan){.arena = arena, .schedule = schedule, .known = ls_known_new(arena)};
  LS_EACH (stage, schedule->stages) {
    LsPlacement *placement = ls_new(arena, LsPlacement);
    placement->stage = stage;
    ls_list_push(arena, &plan->placements, placement);
  }
  inline_stages(plan);
  LS_EACH (placement, plan->placements) {
    check_cycle(plan, placement);
    find_attach_loop(plan, placement);
  }
  LS_EACH (placement, plan->placements) {
    find_path(arena, placement);
    placement->scope = infer_scope(placement);
  }
  for (int i = plan->placements.len - 1; i >= 0; i--)
    check_stage(plan, i);
  return plan;
}
