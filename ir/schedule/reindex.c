/* reindex: a block accesses a copy of a buffer that is indexed by the block's own axes. */
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/walk.h"
#include "ir/schedule/build.h"
#include "ir/schedule/checks.h"
#include "ir/schedule/stage.h"
#include "ir/text/print.h"

/* Sets @indices to those of every access that @block makes to @buffer. */
static gboolean check_one_access(LsCall *call, const LsStmt *block, const LsBuffer *buffer,
                                 LsExprs *indices) {
  static const char tvm_says[] =
      "The target buffer should be accessed in the leaf block via BufferLoad or BufferStore. The "
      "indices should be the same if there are multiple accesses to the target buffer";
  LsArena *arena = call->arena;
  LsExprs accesses = ls_stmt_accesses(arena, block->body);
  const LsExpr *first = NULL;
  LS_EACH (access, accesses) {
    if (access->buffer != buffer)
      continue;
    if (first && !ls_exprs_equal(first->args, access->args))
      return ls_refuse(call, "schedule/uneven-access", block, tvm_says, "`%s` uses both %s and %s",
                       block->block.name, ls_print_expr(arena, first),
                       ls_print_expr(arena, access));
    first = access;
  }
  if (!first || ls_stmt_uses(block, buffer->data))
    return ls_refuse(call, "schedule/opaque-access", block, tvm_says,
                     "`%s` does not reach `%s` by plain loads and stores", block->block.name,
                     buffer->name);
  *indices = first->args;
  return TRUE;
}

/* The copy goes around the whole nest, so nothing else may happen between its loops. */
static gboolean check_perfect_nest(LsCall *call, LsSite block) {
  LsStmts loops = ls_site_loops(call->arena, block, NULL);
  for (int i = 1; i < loops.len && !call->forced; i++)
    if (!ls_check_only_child(call, loops.items[i - 1], loops.items[i]))
      return FALSE;
  return TRUE;
}

typedef struct {
  LsRewriter base;
  const LsBuffer *old;
  const LsExpr *access; /* a load of the new buffer */
} Reindexer;

static const LsExpr *reindex_expr(LsRewriter *rewriter, const LsExpr *e) {
  const Reindexer *self = (Reindexer *)rewriter;
  gboolean is_old = e->kind == LS_EXPR_LOAD && e->buffer == self->old;
  return is_old ? self->access : ls_rewrite_operands(rewriter, e);
}

static const LsStmt *reindex_stmt(LsRewriter *rewriter, const LsStmt *stmt) {
  const Reindexer *self = (Reindexer *)rewriter;
  stmt = ls_rewrite_children(rewriter, stmt);
  if (stmt->kind != LS_STMT_STORE || stmt->store.buffer != self->old)
    return stmt;
  LsStmt fields = *stmt;
  fields.store.buffer = self->access->buffer;
  fields.store.indices = self->access->args;
  return ls_stmt_new(rewriter->arena, fields);
}

static LsRegions reindex_regions(const Reindexer *self, LsRegions regions) {
  regions = ls_list_copy(self->base.arena, regions);
  for (int i = 0; i < regions.len; i++)
    if (regions.items[i].buffer == self->old)
      regions.items[i] =
          ls_region_point(self->base.arena, self->access->buffer, self->access->args);
  return regions;
}

static const LsStmt *reindexed_block(LsArena *arena, const LsStmt *block, const LsBuffer *old,
                                     const LsExpr *access) {
  Reindexer self = {{.arena = arena, .expr = reindex_expr, .stmt = reindex_stmt}, old, access};
  LsStmt fields = *ls_rewrite_stmt(&self.base, block);
  fields.block.reads = reindex_regions(&self, fields.block.reads);
  fields.block.writes = reindex_regions(&self, fields.block.writes);
  return ls_stmt_new(arena, fields);
}

static gboolean reindex(LsCall *call) {
  LsArena *arena = call->arena;
  LsSite site = ls_arg_site(call, "block");
  gboolean is_write;
  const LsRegion *region = ls_check_region_arg(call, site.stmt, "buffer", &is_write);
  if (!region)
    return FALSE;
  const LsBuffer *old = region->buffer;
  ls_call_title(call, "reindex %s in %s", old->name, site.stmt->block.name);
  LsExprs indices = {0};
  if (!ls_check_stage_pipeline(call, site) || !ls_check_leaf(call, site.stmt) ||
      !check_perfect_nest(call, site) || !check_one_access(call, site.stmt, old, &indices))
    return FALSE;
  LsKnown known = ls_known_inside(ls_known_new(arena), site.stmt);
  known.keep_unit_vars = TRUE;
  indices = ls_simplify_all(known, indices);

  LsBuffer fields = {.name = ls_format(arena, "%s_reindex", old->name)};
  fields.type = old->type;
  fields.scope = old->scope;
  LsStageNest nest = {0};
  LsSubst to_stage = {0};
  LS_EACH (axis, site.stmt->block.axes) {
    if (!ls_expr_uses(ls_load(arena, old, indices), axis.var))
      continue;
    ls_list_push(arena, &fields.shape, ls_range_end(arena, axis.range));
    ls_subst_var(arena, &to_stage, axis.var,
                 ls_stage_add_axis(arena, &nest, axis.range, axis.range));
  }
  const LsBuffer *copy = ls_buffer_new(arena, fields);
  indices = ls_substitute_all(arena, &to_stage, indices);
  const char *name = ls_format(arena, "%s_reindex", is_write ? old->name : copy->name);
  const LsStmt *stage =
      is_write
          ? ls_stage_block(arena, &nest, name, old, indices, ls_load(arena, copy, to_stage.values))
          : ls_stage_block(arena, &nest, name, copy, to_stage.values, ls_load(arena, old, indices));

  const LsStmt *scope = ls_site_scope(site).stmt;
  LsSlot slot = ls_slot_of(arena, site, scope);
  slot.position += is_write;
  ls_call_replace(call, site,
                  reindexed_block(arena, site.stmt, old, ls_load(arena, copy, to_stage.vars)));
  ls_call_add_stage(call, slot, ls_nest(arena, nest.loops, stage), scope, copy);
  call->outcome.result = ls_arg_of_stmt(stage);
  return TRUE;
}

const LsPrimitive ls_primitive_reindex = {
    .name = "reindex",
    .trace_kind = "ReIndex",
    .summary = "Stage a buffer through a copy that is indexed by the block's own axes",
    .apply = reindex,
    .params = {{"block", LS_PARAM_BLOCK}, {"buffer", LS_PARAM_ANY}},
};
