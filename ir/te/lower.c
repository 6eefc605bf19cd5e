#include "ir/te/lower.h"

#include "ir/arith/access.h"
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/te/axes.h"
#include "ir/te/lowering.h"
#include "ir/te/prim-func.h"

LsParams ls_te_default_args(LsArena *arena, const LsTeSchedule *schedule) {
  LsParams inputs = {0};
  LsParams outputs = {0};
  LS_EACH (stage, schedule->stages)
    LS_EACH (tensor, stage->origin->outputs) {
      if (ls_te_is_placeholder(stage->op))
        ls_list_push(arena, &inputs, (LsParam){.buffer = tensor});
      else if (stage->is_output)
        ls_list_push(arena, &outputs, (LsParam){.buffer = tensor});
    }
  ls_list_extend(arena, &inputs, outputs);
  return inputs;
}

const LsTensorStorage *ls_te_storage(const LsTeLowering *lowering, const LsBuffer *tensor) {
  for (int i = 0; i < lowering->storage.len; i++)
    if (lowering->storage.items[i].tensor == tensor)
      return &lowering->storage.items[i];
  g_assert_not_reached();
}

/* Empty unless `storage_align` asks for padding. */
static LsExprs aligned_strides(LsKnown known, const LsStage *stage, LsExprs shape) {
  LsArena *arena = known.arena;
  LsExprs strides = {0};
  gboolean is_aligned = FALSE;
  const LsExpr *stride = ls_int(arena, LS_INT32, 1);
  for (int i = shape.len - 1; i >= 0; i--) {
    const LsAxisMark *mark = ls_stage_mark(stage, stage->op->axes.items[i]);
    if (mark->align_factor > 0) {
      const LsExpr *short_by =
          ls_sub(arena, ls_int(arena, stride->type, mark->align_offset), stride);
      stride = ls_add(arena, stride,
                      ls_binary_int(arena, LS_EXPR_FLOORMOD, short_by, mark->align_factor));
      is_aligned = TRUE;
    }
    ls_list_insert(arena, &strides, 0, ls_simplify(known, stride));
    stride = ls_mul(arena, stride, shape.items[i]);
  }
  return is_aligned ? strides : (LsExprs){0};
}

static LsTensorStorage allocate(const LsTePlan *plan, const LsPlacement *placement,
                                const LsBuffer *tensor) {
  LsTensorStorage storage = {.tensor = tensor};
  LsBuffer buffer = *tensor;
  buffer.scope = placement->scope;
  buffer.shape = (LsExprs){0};
  LS_EACH (range, placement->region) {
    ls_list_push(plan->arena, &buffer.shape, range.extent);
    ls_list_push(plan->arena, &storage.origin, range.min);
  }
  buffer.strides = aligned_strides(plan->known, placement->stage, buffer.shape);
  storage.buffer = ls_buffer_new(plan->arena, buffer);
  return storage;
}

static void plan_storage(LsTeLowering *lowering, LsParams args) {
  LS_EACH (placement, lowering->plan->placements)
    LS_EACH (tensor, placement->stage->origin->outputs) {
      if (ls_te_is_passed(args, tensor))
        ls_list_push(lowering->arena, &lowering->storage,
                     (LsTensorStorage){.tensor = tensor, .buffer = tensor, .is_passed = TRUE});
      else if (ls_placement_has_loops(placement))
        ls_list_push(lowering->arena, &lowering->storage,
                     allocate(lowering->plan, placement, tensor));
    }
}

/* The loop nest of one stage, or of one part of it. */
typedef struct {
  const LsTeLowering *lowering;
  const LsPlacement *placement;
  LsStagePart part;
  LsKnown known;
  LsExprs positions; /* of the loops opened so far */
} Nest;

static const LsStmt *lower_stage(const LsTeLowering *lowering, const LsPlacement *placement);

/* The stages attached at one loop, or at the root, and the buffers that they need. */
typedef struct {
  LsStmts stmts;
  LsBuffers buffers;
} Guests;

static Guests lower_guests(const LsTeLowering *lowering, LsStageLoop at) {
  Guests guests = {0};
  LS_EACH (placement, lowering->plan->placements) {
    if (!ls_placement_has_loops(placement) || placement->attach.owner != at.owner ||
        placement->attach.axis != at.axis)
      continue;
    ls_list_push(lowering->arena, &guests.stmts, lower_stage(lowering, placement));
    LS_EACH (tensor, placement->stage->origin->outputs) {
      const LsTensorStorage *storage = ls_te_storage(lowering, tensor);
      if (!storage->is_passed)
        ls_list_push(lowering->arena, &guests.buffers, storage->buffer);
    }
  }
  return guests;
}

static const LsStmt *after_guests(const LsTeLowering *lowering, LsStageLoop at,
                                  const LsStmt *rest) {
  LsArena *arena = lowering->arena;
  Guests guests = lower_guests(lowering, at);
  ls_list_push(arena, &guests.stmts, rest);
  const LsStmt *body = ls_seq(arena, guests.stmts);
  if (guests.buffers.len == 0)
    return body;
  LsBlock block = {.name = ls_format(arena, "in %s", at.axis->var->name),
                   .allocations = guests.buffers};
  return ls_block_with_regions(
      arena, (LsStmt){.id = at.axis->body_id, .block = block, .body = body}, (LsBuffers){0});
}

/* The first loop that takes part in the reduction, if an init needs loops of its own; else -1.
 * A block's own init runs where the reduce axes are at 0, and once a reduce axis is fused with a
 * spatial one, that need not be an element's first visit. */
static int separate_init_depth(LsArena *arena, const LsStage *stage) {
  LsTeAxes spatial = ls_stage_descendants(arena, stage, stage->op->axes);
  int first = -1;
  LS_EACH (leaf, stage->leaves) {
    if (leaf->kind == LS_AXIS_REDUCE && first < 0)
      first = ls_list_find(stage->leaves, leaf);
    if (leaf->kind == LS_AXIS_REDUCE && ls_list_has(spatial, leaf))
      return first;
  }
  return -1;
}

static const LsStmt *lower_loops(Nest nest);

static const LsStmt *lower_inside(Nest nest, const LsExpr *position) {
  ls_list_push(nest.lowering->arena, &nest.positions, position);
  ls_list_seal(&nest.positions);
  return lower_loops(nest);
}

static const LsStmt *lower_init_loop(Nest nest, LsStageLoop at) {
  LsArena *arena = nest.lowering->arena;
  const LsStage *stage = nest.placement->stage;
  LsRange range = ls_range_to(arena, ls_stage_loop_extent(at));
  LsTeAxes spatial = ls_stage_descendants(arena, stage, stage->op->axes);
  if (!ls_list_has(spatial, at.axis) || ls_expr_is_int(range.extent, 1))
    return lower_inside(nest, range.min);
  const LsVar *var =
      ls_var(arena, ls_format(arena, "%s.init", at.axis->var->name), at.axis->var->type);
  nest.known = ls_known_range(nest.known, var, range);
  return ls_serial_loop(arena, var, range, lower_inside(nest, var));
}

/* As in TVM, a loop of one iteration is left out unless a thread or a pragma needs it. */
static const LsStmt *lower_loop(Nest nest, LsStageLoop at) {
  LsArena *arena = nest.lowering->arena;
  const LsAxisMark *mark = ls_stage_mark(nest.placement->stage, at.axis);
  LsLoop loop = {.var = at.axis->loop_var,
                 .range = ls_range_to(arena, ls_stage_loop_extent(at)),
                 .kind = mark->kind,
                 .thread = ls_stage_loop_thread(at),
                 .annotations = mark->pragmas};
  gboolean runs_once = ls_expr_is_int(loop.range.extent, 1);
  const LsStmt *body =
      after_guests(nest.lowering, at, lower_inside(nest, runs_once ? loop.range.min : loop.var));
  if (runs_once && !loop.thread && loop.annotations.len == 0)
    return body;
  return ls_stmt_new(arena,
                     (LsStmt){.kind = LS_STMT_LOOP, .id = at.axis->id, .loop = loop, .body = body});
}

static const LsStmt *lower_loops(Nest nest) {
  LsArena *arena = nest.lowering->arena;
  const LsStage *stage = nest.placement->stage;
  int depth = nest.positions.len;
  if (depth == stage->leaves.len)
    return ls_te_stage_block(nest.lowering, nest.placement, nest.part, nest.known, nest.positions);

  LsStageLoop at = {nest.placement, stage->leaves.items[depth]};
  if (nest.part == LS_STAGE_INIT)
    return lower_init_loop(nest, at);
  if (nest.part == LS_STAGE_UPDATE || depth != separate_init_depth(arena, stage))
    return lower_loop(nest, at);
  nest.part = LS_STAGE_INIT;
  const LsStmt *init = lower_init_loop(nest, at);
  nest.part = LS_STAGE_UPDATE;
  return ls_seq(arena, LS_LIST_OF(LsStmts, init, lower_loop(nest, at)));
}

static const LsStmt *lower_stage(const LsTeLowering *lowering, const LsPlacement *placement) {
  return lower_loops(
      (Nest){.lowering = lowering, .placement = placement, .known = lowering->plan->known});
}

const LsFunc *ls_te_lower(const LsTePlan *plan, LsParams args) {
  LsArena *arena = plan->arena;
  LsTeLowering lowering = {.arena = arena, .plan = plan};
  plan_storage(&lowering, args);
  Guests stages = lower_guests(&lowering, (LsStageLoop){0});
  LsStmt root = {.kind = LS_STMT_BLOCK,
                 .id = plan->schedule->root_id,
                 .block = {.name = "root", .allocations = stages.buffers},
                 .body = ls_seq(arena, stages.stmts)};
  return ls_te_func(arena, args, ls_stmt_new(arena, root), (LsSpan){0});
}
