/* rfactor: one reduce loop turns spatial. A first block keeps a partial result for each of its
 * iterations, and a second one combines them. */
#include "ir/core/fold.h"
#include "ir/core/walk.h"
#include "ir/schedule/build.h"
#include "ir/schedule/checks.h"
#include "ir/schedule/dataflow.h"
#include "ir/schedule/facts.h"
#include "ir/schedule/reducer.h"
#include "ir/schedule/stage.h"

typedef struct {
  LsArena *arena;
  const LsStmt *block, *factored;
  LsStmts loops; /* around the block */
  LsAccumulation accumulation;
  LsBuffers partials;
  int dimension; /* of the partial buffers, for the factored loop */
} Factoring;

static gboolean drives_reduction(const Factoring *self, const LsStmt *loop) {
  return ls_block_binds(self->block, LS_AXIS_REDUCE, loop->loop.var);
}

static gboolean refuse_loop(LsCall *call, const LsStmt *loop, const char *tvm_says,
                            const char *fault) {
  return ls_refuse(call, "schedule/rfactor-loop", loop, tvm_says, "loop `%s` %s",
                   ls_stmt_name(loop), fault);
}

static gboolean check_siblings(LsCall *call, const Factoring *self) {
  LsStmts blocks = ls_child_blocks(call->arena, self->loops.items[0]);
  if (blocks.items[0] != self->block) {
    ls_refuse(call, "schedule/rfactor-not-first", blocks.items[0],
              "The first child block of the outermost loop is not the reduction block",
              "`%s` comes before `%s` in the loops around it", blocks.items[0]->block.name,
              self->block->block.name);
    return ls_refusal_label(call, self->block->id, "its partial results would be computed earlier");
  }
  LS_EACH (block, blocks) {
    const LsStmt *parent = ls_site_parent(ls_call_site(call, block->id)).stmt;
    if (block != self->block && ls_list_has(self->loops, parent) && !call->forced)
      return ls_refuse(call, "schedule/rfactor-sibling", block,
                       "Check failed: block_realize == old_block_realize_.get()",
                       "`%s` stands directly in loop `%s`, one of the loops of `%s`",
                       block->block.name, ls_stmt_name(parent), self->block->block.name);
  }
  return TRUE;
}

static gboolean check_loops(LsCall *call, const Factoring *self) {
  if (self->factored->loop.kind != LS_LOOP_SERIAL)
    return refuse_loop(call, self->factored, "The input loop of rfactor is required to be `Serial`",
                       "is no longer a serial loop");
  gboolean in_reduction = FALSE;
  LS_EACH (loop, self->loops) {
    gboolean spatial = ls_block_binds(self->block, LS_AXIS_SPATIAL, loop->loop.var);
    gboolean reduces = drives_reduction(self, loop);
    if (spatial && reduces)
      return refuse_loop(call, loop,
                         "The loop is touched by both data parallel and reduction iters",
                         "drives both a spatial and a reduce axis");
    if (spatial && loop == self->factored)
      return refuse_loop(call, loop,
                         "The loop to be applied rfactor is required not to be touched by any data "
                         "parallel block iter of the block below",
                         "drives a spatial axis, so there is nothing to factor");
    if (reduces && !in_reduction && !ls_check_single_block(call, loop))
      return FALSE;
    if (!spatial && !reduces && in_reduction && !ls_expr_is_int(loop->loop.range.extent, 1))
      return refuse_loop(call, loop, "The loop is not bound to any block iter",
                         "lies inside the reduction but drives no axis");
    in_reduction |= reduces;
  }
  return TRUE;
}

static LsAxis axis_of_loop(LsArena *arena, const LsStmt *loop, LsAxisKind kind) {
  const LsVar *var = loop->loop.var;
  return (LsAxis){ls_var(arena, ls_format(arena, "v%s", var->name), var->type), kind,
                  loop->loop.range, var};
}

/* The elements of the partial buffers that belong to the block's targets at @index. */
static LsExprs partial_elements(const Factoring *self, const LsExpr *index) {
  LsExprs elements = {0};
  for (int i = 0; i < self->partials.len; i++) {
    LsExprs indices = self->accumulation.targets.items[i]->args;
    ls_list_insert(self->arena, &indices, self->dimension, index);
    ls_list_push(self->arena, &elements, ls_load(self->arena, self->partials.items[i], indices));
  }
  return elements;
}

static LsRegions points_of(LsArena *arena, LsExprs loads) {
  LsRegions regions = {0};
  LS_EACH (load, loads)
    ls_list_push(arena, &regions, ls_region_point(arena, load->buffer, load->args));
  return regions;
}

/* A reduce axis that the factored loop has a part in is taken apart into an axis for each of its
 * loops. @subst learns the old axes in terms of those. */
static LsAxes partial_axes(const Factoring *self, LsSubst *subst) {
  LsArena *arena = self->arena;
  LsAxes axes = {0};
  LsSubst by_loop = {0};
  ls_list_push(arena, &axes, axis_of_loop(arena, self->factored, LS_AXIS_SPATIAL));
  ls_subst_var(arena, &by_loop, self->factored->loop.var, axes.items[0].var);
  LS_EACH (axis, self->block->block.axes) {
    if (axis.kind == LS_AXIS_SPATIAL || !ls_expr_uses(axis.binding, self->factored->loop.var)) {
      ls_list_push(arena, &axes, axis);
      continue;
    }
    LsExprs vars = {0};
    ls_expr_collect(arena, axis.binding, LS_EXPR_VAR, &vars);
    LS_EACH (var, vars) {
      LS_EACH (loop, self->loops) {
        if (loop->loop.var != var || ls_subst_lookup(&by_loop, var))
          continue;
        ls_list_push(arena, &axes, axis_of_loop(arena, loop, LS_AXIS_REDUCE));
        ls_subst_var(arena, &by_loop, var, ls_list_last(axes).var);
      }
    }
    ls_subst_var(arena, subst, axis.var, ls_substitute(arena, &by_loop, axis.binding));
  }
  return axes;
}

static const LsStmt *build_partial_nest(const Factoring *self) {
  LsArena *arena = self->arena;
  const LsBlock *old = &self->block->block;
  const LsReducer *reducer = &self->accumulation.reducer;
  LsSubst subst = {0};
  LsBlock block = {.name = ls_format(arena, "%s_rf", old->name),
                   .axes = partial_axes(self, &subst),
                   .predicate = old->predicate,
                   .annotations = old->annotations};
  LsExprs elements = partial_elements(self, block.axes.items[0].var);
  block.writes = points_of(arena, elements);
  LS_EACH (read, old->reads)
    if (!ls_block_writes(self->block, read.buffer))
      ls_list_push(arena, &block.reads, read);

  gboolean reduces = FALSE;
  LS_EACH (axis, block.axes)
    reduces |= axis.kind == LS_AXIS_REDUCE;
  LsExprs sources = self->accumulation.sources;
  const LsStmt *body = ls_store_each(arena, elements, sources);
  if (reduces) {
    block.init = ls_store_each(arena, elements, reducer->identities);
    body = ls_store_together(arena, elements, ls_reducer_apply(arena, reducer, elements, sources));
  }
  const LsStmt *nest = ls_block(arena, block, body);
  nest = ls_block_renew_axes(arena, ls_substitute_stmt(arena, &subst, nest), "");
  for (int i = self->loops.len - 1; i >= 0; i--)
    nest = ls_copy_loop(arena, self->loops.items[i], "", &subst, nest);
  return ls_substitute_stmt(arena, &subst, nest);
}

/* As in TVM, the block that combines the partial results has no predicate. */
static const LsStmt *build_combining_block(const Factoring *self) {
  LsArena *arena = self->arena;
  const LsAccumulation *sum = &self->accumulation;
  LsStmt fields = *self->block;
  fields.block.predicate = NULL;
  fields.block.axes = (LsAxes){0};
  ls_list_push(arena, &fields.block.axes, axis_of_loop(arena, self->factored, LS_AXIS_REDUCE));
  LS_EACH (axis, self->block->block.axes)
    if (axis.kind == LS_AXIS_SPATIAL)
      ls_list_push(arena, &fields.block.axes, axis);
  LsExprs elements = partial_elements(self, fields.block.axes.items[0].var);
  fields.block.reads = points_of(arena, elements);
  fields.block.writes = points_of(arena, sum->targets);
  fields.body = ls_store_together(arena, sum->targets,
                                  ls_reducer_apply(arena, &sum->reducer, sum->targets, elements));
  return ls_stmt_new(arena, fields);
}

static void make_partials(Factoring *self) {
  LsArena *arena = self->arena;
  LS_EACH (target, self->accumulation.targets) {
    const LsBuffer *buffer = target->buffer;
    LsBuffer fields = {.name = ls_format(arena, "%s.rf", buffer->name), .shape = buffer->shape};
    fields.type = buffer->type;
    fields.scope = buffer->scope;
    ls_list_insert(arena, &fields.shape, self->dimension, self->factored->loop.range.extent);
    ls_list_push(arena, &self->partials, ls_buffer_new(arena, fields));
  }
}

static gboolean choose_dimension(LsCall *call, Factoring *self) {
  gint64 axis = ls_arg_int(call, "factor_axis");
  LS_EACH (target, self->accumulation.targets) {
    int rank = target->args.len;
    if (axis < -rank - 1 || axis > rank || rank != self->accumulation.targets.items[0]->args.len)
      return ls_refuse(call, "schedule/axis-range", self->block,
                       "`factor_axis` is out of the expected range",
                       "`%s` has %d dimensions, so `factor_axis` must be between %d and %d",
                       target->buffer->name, rank, -rank - 1, rank);
    self->dimension = (int)(axis < 0 ? axis + rank + 1 : axis);
  }
  return TRUE;
}

static gboolean rfactor(LsCall *call) {
  LsArena *arena = call->arena;
  Factoring self = {.arena = arena, .factored = ls_arg_site(call, "loop").stmt};
  ls_call_title(call, "rfactor %s", ls_stmt_name(self.factored));
  self.block = ls_check_single_block(call, self.factored);
  if (!self.block)
    return FALSE;
  LsSite site = ls_call_site(call, self.block->id);
  self.loops = ls_site_loops(arena, site, NULL);
  if (!ls_check_stage_pipeline(call, site) || !ls_check_reduction(call, site) ||
      !check_loops(call, &self) || !check_siblings(call, &self) ||
      !ls_check_accumulation(call, self.block, &self.accumulation) ||
      !choose_dimension(call, &self))
    return FALSE;

  make_partials(&self);
  const LsStmt *partial = build_partial_nest(&self);
  const LsStmt *combining = build_combining_block(&self);
  ls_call_replace(call, site, combining);
  LsSite outermost = ls_call_site(call, self.loops.items[0]->id);
  ls_call_replace(call, outermost, ls_seq(arena, LS_LIST_OF(LsStmts, partial, outermost.stmt)));
  LS_EACH (loop, self.loops) {
    LsSite now = ls_call_site(call, loop->id);
    if (loop != self.factored && drives_reduction(&self, loop))
      ls_call_replace(call, now, now.stmt->body);
  }
  LS_EACH (buffer, self.partials)
    ls_call_allocate(call, ls_site_scope(site).stmt, buffer);

  const LsStmt *partial_block = ls_stmt_outer_blocks(arena, partial).items[0];
  ls_facts_set(arena, &call->program, (LsBlockFacts){partial_block->id, TRUE, TRUE, TRUE});
  ls_facts_set(arena, &call->program, (LsBlockFacts){combining->id, TRUE, TRUE, TRUE});
  call->outcome.result = ls_arg_of_stmt(partial_block);
  return TRUE;
}

const LsPrimitive ls_primitive_rfactor = {
    .name = "rfactor",
    .trace_kind = "RFactor",
    .summary = "Keep a partial result for each iteration of a reduce loop, then combine them",
    .apply = rfactor,
    .params = {{"loop", LS_PARAM_LOOP}, {"factor_axis", LS_PARAM_INT}},
};
