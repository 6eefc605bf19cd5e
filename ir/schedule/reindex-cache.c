/* reindex_cache_read and reindex_cache_write: a cache that is indexed by a map of the block's axes.
 * The copy runs in a nest like the block's own, less the loops that do not index the buffer. */
#include "ir/core/walk.h"
#include "ir/schedule/build.h"
#include "ir/schedule/checks.h"
#include "ir/schedule/dataflow.h"
#include "ir/schedule/index-map.h"
#include "ir/schedule/relayout.h"
#include "ir/schedule/stage.h"
#include "ir/text/print.h"

typedef struct {
  LsSite block;
  gboolean is_write;
  const LsBuffer *original, *cache;
  LsExprs in_original, in_cache; /* over the block's axes */
  LsAxes axes;                   /* those that occur in them */
} Reindexing;

static gboolean check_single_point(LsCall *call, const LsRegion *region, Reindexing *self) {
  LS_EACH (range, region->ranges) {
    if (!ls_expr_is_int(range.extent, 1))
      return ls_refuse(call, "schedule/not-single-point", self->block.stmt,
                       "The buffer region accessed inside block is not a single point",
                       "each instance of `%s` %s `%s`, which is more than one element",
                       self->block.stmt->block.name, self->is_write ? "writes" : "reads",
                       ls_print_region(call->arena, *region));
    ls_list_push(call->arena, &self->in_original, range.min);
  }
  return TRUE;
}

static gboolean check_same_axes(LsCall *call, Reindexing *self) {
  LS_EACH (axis, self->block.stmt->block.axes) {
    gboolean in_original = ls_exprs_use(self->in_original, axis.var);
    if (in_original != ls_exprs_use(self->in_cache, axis.var))
      return ls_refuse(call, "schedule/index-map-axes", self->block.stmt,
                       "the block itervar appears in one list of indices, but not in the other",
                       in_original ? "axis `%s` indexes `%s`, but the index map leaves it out"
                                   : "the index map uses axis `%s`, which does not index `%s`",
                       axis.var->name, self->original->name);
    axis.kind = LS_AXIS_SPATIAL;
    if (in_original)
      ls_list_push(call->arena, &self->axes, axis);
  }
  return TRUE;
}

static gboolean make_cache(LsCall *call, Reindexing *self) {
  LsArena *arena = call->arena;
  const LsStmt *block = self->block.stmt;
  LsExprs shape = ls_block_shape(arena, block);
  const LsIndexMap *map = ls_arg_index_map(call, "index_map", shape.len, ls_index_type(shape));
  LsBuffer fields = ls_buffer_in_scope(arena, self->original, ls_arg_string(call, "storage_scope"));
  if (!map || !ls_check_mapped_shape(call, ls_site_known(arena, ls_site_scope(self->block)), map,
                                     shape, block, &fields.shape))
    return FALSE;
  fields.strides = (LsExprs){0};
  self->cache = ls_buffer_new(arena, fields);
  self->in_cache = ls_map_indices(arena, map, ls_block_vars(arena, block));
  return check_same_axes(call, self);
}

/* The copy, to stand directly inside @parent. */
static const LsStmt *make_stage(LsArena *arena, const Reindexing *self, const LsStmt *parent) {
  LsStageNest nest = {.axes = self->axes};
  LsExprs bindings = ls_subst_bindings(arena, &(LsBlock){.axes = self->axes}).values;
  LsStmts loops = ls_site_loops(arena, self->block, parent);
  LS_EACH (loop, loops)
    if (ls_exprs_use(bindings, loop->loop.var))
      ls_domain_add(arena, &nest.loops, loop->loop.var, loop->loop.range);
  const char *name = self->cache->name;
  const LsStmt *copy = self->is_write
                           ? ls_stage_block(arena, &nest, name, self->original, self->in_original,
                                            ls_load(arena, self->cache, self->in_cache))
                           : ls_stage_block(arena, &nest, name, self->cache, self->in_cache,
                                            ls_load(arena, self->original, self->in_original));
  return ls_stmt_clone(arena, ls_nest(arena, nest.loops, copy));
}

/* The block with every access to the buffer turned into the one access to the cache. */
static const LsStmt *redirected(LsArena *arena, const Reindexing *self) {
  LsRelayout relayout = {self->original, self->cache, {.results = self->in_cache}};
  LS_EACH (index, self->in_original)
    ls_list_push(arena, &relayout.map.vars, ls_var(arena, "index", index->type));
  return ls_relayout_verbatim(arena, self->block.stmt, &relayout);
}

static gboolean reindex_cache(LsCall *call, gboolean is_write) {
  LsArena *arena = call->arena;
  LsSite site = ls_arg_site(call, "block");
  const char *storage_scope = ls_arg_string(call, "storage_scope");
  gint64 index = ls_arg_int(call, is_write ? "write_buffer_index" : "read_buffer_index");
  ls_call_title(call, "%s for %s", call->primitive->name, site.stmt->block.name);
  if (!ls_check_storage_scope(call, storage_scope))
    return FALSE;
  const LsRegion *region = ls_check_region(call, site.stmt, is_write, index);
  if (!region)
    return FALSE;
  ls_call_title(call, "%s %s in %s", call->primitive->name, region->buffer->name, storage_scope);

  Reindexing self = {site, is_write, .original = region->buffer};
  const LsStmt *scope = ls_site_scope(site).stmt;
  const LsStmt *writer;
  if (!ls_check_stage_pipeline(call, site) ||
      !ls_check_one_writer(call, scope, region->buffer, &writer) ||
      !check_single_point(call, region, &self) || !make_cache(call, &self))
    return FALSE;

  LsSlot slot = {scope, 0};
  if (writer) {
    LsSite producer = ls_call_site(call, writer->id);
    slot = ls_slot_before_readers(arena, producer,
                                  is_write ? ls_successors(arena, site, LS_READ_AFTER_WRITE)
                                           : LS_LIST_OF(LsStmts, site.stmt));
  }
  const LsStmt *stage = make_stage(arena, &self, slot.parent);
  ls_call_replace(call, site, redirected(arena, &self));
  ls_call_add_stage(call, slot, stage, scope, self.cache);
  call->outcome.result = ls_arg_of_stmt(ls_stmt_outer_blocks(arena, stage).items[0]);
  return TRUE;
}

static gboolean reindex_cache_read(LsCall *call) {
  return reindex_cache(call, FALSE);
}

const LsPrimitive ls_primitive_reindex_cache_read = {
    .name = "reindex_cache_read",
    .trace_kind = "ReindexCacheRead",
    .summary = "Have a block read a copy that is laid out by a map of its axes",
    .apply = reindex_cache_read,
    .params = {{"block", LS_PARAM_BLOCK},
               {"read_buffer_index", LS_PARAM_INT},
               {"storage_scope", LS_PARAM_STRING},
               {"index_map", LS_PARAM_INDEX_MAP}},
};

static gboolean reindex_cache_write(LsCall *call) {
  return reindex_cache(call, TRUE);
}

const LsPrimitive ls_primitive_reindex_cache_write = {
    .name = "reindex_cache_write",
    .trace_kind = "ReindexCacheWrite",
    .summary = "Have a block write a copy that is laid out by a map of its axes",
    .apply = reindex_cache_write,
    .params = {{"block", LS_PARAM_BLOCK},
               {"write_buffer_index", LS_PARAM_INT},
               {"storage_scope", LS_PARAM_STRING},
               {"index_map", LS_PARAM_INDEX_MAP}},
};
