/* cache_inplace: a block that updates a buffer works on a copy, which is filled just before the
 * block and written back just after it. */
#include "ir/core/fold.h"
#include "ir/core/walk.h"
#include "ir/schedule/build.h"
#include "ir/schedule/checks.h"
#include "ir/schedule/dataflow.h"
#include "ir/schedule/stage.h"

/* A nest that copies @region, which is in terms of the axes of @block. */
static const LsStmt *copy_nest(LsArena *arena, const LsStmt *block, LsRegion region,
                               const LsBuffer *cache, gboolean fills) {
  region = ls_region_outside(arena, block, region);
  LsStageNest nest = {0};
  LsExprs indices = {0};
  for (int i = 0; i < region.ranges.len; i++)
    ls_list_push(arena, &indices,
                 ls_stage_add_axis(arena, &nest, ls_range_to(arena, cache->shape.items[i]),
                                   region.ranges.items[i]));
  const LsStmt *copy =
      ls_stage_block(arena, &nest, cache->name, fills ? cache : region.buffer, indices,
                     ls_load(arena, fills ? region.buffer : cache, indices));
  return ls_nest(arena, nest.loops, copy);
}

static void warn_of_unbound_axes(LsCall *call, const LsStmt *block, LsRegion region) {
  LS_EACH (axis, block->block.axes) {
    LS_EACH (range, region.ranges) {
      if (!ls_expr_uses(range.min, axis.var))
        continue;
      LsDiag *warning = ls_call_warn(call, "schedule/unbound-axis",
                                     "TVM's copies of `%s` use axis `%s` outside `%s`",
                                     region.buffer->name, axis.var->name, block->block.name);
      ls_diag_label(call->arena, warning, block->id, "defines `%s`", axis.var->name);
      return;
    }
  }
}

static gboolean cache_inplace(LsCall *call) {
  LsArena *arena = call->arena;
  LsSite site = ls_arg_site(call, "block");
  const LsStmt *block = site.stmt;
  const char *storage_scope = ls_arg_string(call, "storage_scope");
  ls_call_title(call, "cache_inplace for %s", block->block.name);
  if (!ls_check_storage_scope(call, storage_scope))
    return FALSE;
  const LsRegion *read = ls_check_region(call, block, FALSE, ls_arg_int(call, "read_buffer_index"));
  if (!read || !ls_check_has_scope(call, site))
    return FALSE;
  const LsBuffer *buffer = read->buffer;
  const LsRegion *write = ls_regions_find(block->block.writes, buffer);
  ls_call_title(call, "cache_inplace %s in %s", buffer->name, storage_scope);
  if (!write)
    return ls_refuse(call, "schedule/not-in-place", block,
                     "The target block does not both read & write target buffer",
                     "`%s` reads `%s` but does not write it", block->block.name, buffer->name);

  const LsBuffer *cache = ls_buffer_new(arena, ls_buffer_in_scope(arena, buffer, storage_scope));
  LsSubst subst = {0};
  ls_subst_buffer(arena, &subst, buffer, cache);
  LsStmts copies = LS_LIST_OF(LsStmts, copy_nest(arena, block, *read, cache, TRUE),
                              copy_nest(arena, block, *write, cache, FALSE));
  ls_call_replace(
      call, site,
      ls_seq(arena, LS_LIST_OF(LsStmts, copies.items[0], ls_substitute_stmt(arena, &subst, block),
                               copies.items[1])));
  ls_call_allocate(call, ls_site_scope(site).stmt, cache);
  LsStmts stages = ls_stmt_outer_blocks(arena, ls_seq(arena, copies));
  LS_EACH (stage, stages)
    ls_call_trust_block(call, stage);
  warn_of_unbound_axes(call, block, *read);
  call->outcome.result = ls_arg_of_stmts(arena, stages);
  return TRUE;
}

const LsPrimitive ls_primitive_cache_inplace = {
    .name = "cache_inplace",
    .trace_kind = "CacheInplace",
    .summary = "Have a block update a copy of a buffer in another scope",
    .apply = cache_inplace,
    .params = {{"block", LS_PARAM_BLOCK},
               {"read_buffer_index", LS_PARAM_INT},
               {"storage_scope", LS_PARAM_STRING}},
};
