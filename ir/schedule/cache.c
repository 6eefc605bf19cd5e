/* cache_read and cache_write: a block works on a copy of a buffer in another scope. */
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/schedule/build.h"
#include "ir/schedule/checks.h"
#include "ir/schedule/dataflow.h"
#include "ir/schedule/stage.h"

typedef struct {
  const LsStmt *scope;
  LsSlot slot;
  LsRegion region; /* of the original buffer, as copied by one run of the stage */
  const LsBuffer *buffer;
  /* The cache holds just @region, instead of mirroring the whole buffer. */
  gboolean is_compact;
} Cache;

/* Points the chosen blocks at the cache. */
typedef struct {
  LsRewriter base;
  const Cache *cache;
  LsStmts chosen;       /* none means every block that only reads the buffer */
  const LsStmt *writer; /* for cache_write */
  gboolean active;
} Redirection;

static const LsExpr *shifted(const Redirection *self, const LsExpr *index, int dimension) {
  LsArena *arena = self->base.arena;
  const LsExpr *origin = self->cache->region.ranges.items[dimension].min;
  if (!self->cache->is_compact || ls_expr_is_int(origin, 0))
    return index;
  return ls_simplify(ls_known_new(arena), ls_sub(arena, index, origin));
}

static LsExprs shifted_indices(const Redirection *self, LsExprs indices) {
  indices = ls_list_copy(self->base.arena, indices);
  for (int i = 0; i < indices.len; i++)
    indices.items[i] = shifted(self, indices.items[i], i);
  return indices;
}

static gboolean redirects(const Redirection *self, const LsBuffer *buffer) {
  return self->active && buffer == self->cache->region.buffer;
}

static LsRegion redirect_region(const Redirection *self, LsRegion region) {
  if (!redirects(self, region.buffer))
    return region;
  LsRanges ranges = ls_list_copy(self->base.arena, region.ranges);
  for (int i = 0; i < ranges.len; i++)
    ranges.items[i].min = shifted(self, ranges.items[i].min, i);
  return (LsRegion){self->cache->buffer, ranges};
}

static LsRegions redirect_regions(const Redirection *self, LsRegions regions) {
  regions = ls_list_copy(self->base.arena, regions);
  for (int i = 0; i < regions.len; i++)
    regions.items[i] = redirect_region(self, regions.items[i]);
  return regions;
}

static const LsExpr *redirect_expr(LsRewriter *rewriter, const LsExpr *e) {
  const Redirection *self = (Redirection *)rewriter;
  if (self->active && e == self->cache->region.buffer->data)
    return self->cache->buffer->data;
  e = ls_rewrite_operands(rewriter, e);
  if (e->kind != LS_EXPR_LOAD || !redirects(self, e->buffer))
    return e;
  return ls_load(rewriter->arena, self->cache->buffer, shifted_indices(self, e->args));
}

static const LsStmt *redirect_block(const Redirection *outside, const LsStmt *stmt) {
  LsArena *arena = outside->base.arena;
  Redirection self = *outside;
  if (!self.writer && ls_block_writes(stmt, self.cache->region.buffer))
    return stmt;
  self.active |= stmt == self.writer || ls_list_has(self.chosen, stmt) ||
                 (!self.writer && self.chosen.len == 0);
  const LsStmt *rewritten = ls_rewrite_children(&self.base, stmt);
  if (!self.active || (rewritten == stmt && !ls_block_reads(stmt, self.cache->region.buffer) &&
                       !ls_block_writes(stmt, self.cache->region.buffer)))
    return rewritten;

  LsStmt fields = *rewritten;
  fields.block.reads = redirect_regions(&self, fields.block.reads);
  fields.block.writes = redirect_regions(&self, fields.block.writes);
  fields.block.matches = ls_list_copy(arena, fields.block.matches);
  for (int i = 0; i < fields.block.matches.len; i++)
    fields.block.matches.items[i].source =
        redirect_region(&self, fields.block.matches.items[i].source);
  return ls_stmt_new(arena, fields);
}

static const LsStmt *redirect_stmt(LsRewriter *rewriter, const LsStmt *stmt) {
  const Redirection *self = (Redirection *)rewriter;
  if (stmt->kind == LS_STMT_BLOCK)
    return redirect_block(self, stmt);
  stmt = ls_rewrite_children(rewriter, stmt);
  if (stmt->kind != LS_STMT_STORE || !self->writer || !redirects(self, stmt->store.buffer))
    return stmt;
  LsStmt fields = *stmt;
  fields.store.buffer = self->cache->buffer;
  fields.store.indices = shifted_indices(self, stmt->store.indices);
  return ls_stmt_new(rewriter->arena, fields);
}

static void make_buffer(LsArena *arena, Cache *cache, const char *storage_scope) {
  LsBuffer fields = ls_buffer_in_scope(arena, cache->region.buffer, storage_scope);
  cache->is_compact = cache->slot.parent == cache->scope;
  if (cache->is_compact) {
    fields.shape = (LsExprs){0};
    LS_EACH (range, cache->region.ranges)
      ls_list_push(arena, &fields.shape, range.extent);
  }
  cache->buffer = ls_buffer_new(arena, fields);
}

/* Builds the cache and the stage that fills it, or that writes it back if @writer is set. */
static gboolean commit_cache(LsCall *call, Cache cache, const LsStmt *writer) {
  LsArena *arena = call->arena;
  const LsBuffer *original = cache.region.buffer;
  make_buffer(arena, &cache, ls_arg_string(call, "storage_scope"));

  LsStageNest nest = {0};
  LsExprs in_cache = {0}, in_original = {0};
  for (int i = 0; i < cache.region.ranges.len; i++) {
    LsRange copied = cache.region.ranges.items[i];
    LsRange range = ls_range_to(arena, cache.buffer->shape.items[i]);
    const LsVar *var = ls_stage_add_axis(arena, &nest, range, cache.is_compact ? range : copied);
    ls_list_push(arena, &in_cache, var);
    ls_list_push(arena, &in_original, cache.is_compact ? ls_add(arena, copied.min, var) : var);
  }
  const char *name = cache.buffer->name;
  const LsStmt *block = writer ? ls_stage_block(arena, &nest, name, original, in_original,
                                                ls_load(arena, cache.buffer, in_cache))
                               : ls_stage_block(arena, &nest, name, cache.buffer, in_cache,
                                                ls_load(arena, original, in_original));

  Redirection redirection = {{.arena = arena, .expr = redirect_expr, .stmt = redirect_stmt},
                             &cache,
                             ls_arg_stmts(call, "consumer_blocks"),
                             writer};
  const LsStmt *body = ls_rewrite_stmt(&redirection.base, cache.scope->body);
  ls_call_replace(call, ls_call_site(call, cache.scope->id),
                  ls_stmt_with_body(arena, cache.scope, body));
  ls_call_add_stage(call, cache.slot, ls_nest(arena, nest.loops, block), cache.scope, cache.buffer);
  call->outcome.result = ls_arg_of_stmt(block);
  return TRUE;
}

/* Places the stage between @writer and the first of @readers. */
static Cache cache_after(LsArena *arena, LsSite writer, const LsBuffer *buffer, LsStmts readers) {
  LsSlot slot = ls_slot_before_readers(arena, writer, readers);
  const LsRegion *written = ls_regions_find(writer.stmt->block.writes, buffer);
  return (Cache){ls_site_scope(writer).stmt, slot,
                 ls_region_within(arena, writer, *written, slot.parent)};
}

/* The buffer to cache, or NULL after a refusal. @writer is set to the block that writes it. */
static const LsBuffer *check_cacheable(LsCall *call, LsSite site, gboolean is_write,
                                       const LsStmt **writer) {
  const char *storage_scope = ls_arg_string(call, "storage_scope");
  gint64 index = ls_arg_int(call, is_write ? "write_buffer_index" : "read_buffer_index");
  ls_call_title(call, "%s for %s", call->primitive->name, site.stmt->block.name);
  if (!ls_check_storage_scope(call, storage_scope))
    return NULL;
  const LsRegion *region = ls_check_region(call, site.stmt, is_write, index);
  if (!region)
    return NULL;
  ls_call_title(call, "%s %s in %s", call->primitive->name, region->buffer->name, storage_scope);
  if (!ls_check_has_scope(call, site) ||
      !ls_check_one_writer(call, ls_site_scope(site).stmt, region->buffer, writer))
    return NULL;
  return region->buffer;
}

static gboolean cache_read(LsCall *call) {
  LsArena *arena = call->arena;
  LsSite site = ls_arg_site(call, "block");
  const LsStmt *writer;
  const LsBuffer *buffer = check_cacheable(call, site, FALSE, &writer);
  if (!buffer)
    return FALSE;
  if (writer) {
    LsSite producer = ls_call_site(call, writer->id);
    LsStmts readers = ls_arg_stmts(call, "consumer_blocks");
    if (readers.len == 0)
      readers = ls_successors(arena, producer, LS_READ_AFTER_WRITE);
    return commit_cache(call, cache_after(arena, producer, buffer, readers), NULL);
  }
  const LsStmt *scope = ls_site_scope(site).stmt;
  const LsRegion *declared = ls_regions_find(scope->block.reads, buffer);
  Cache cache = {scope, {scope, 0}, declared ? *declared : ls_region_whole(arena, buffer)};
  return commit_cache(call, cache, NULL);
}

const LsPrimitive ls_primitive_cache_read = {
    .name = "cache_read",
    .trace_kind = "CacheRead",
    .summary = "Copy a buffer into another scope, and have its readers use the copy",
    .apply = cache_read,
    .params = {{"block", LS_PARAM_BLOCK},
               {"read_buffer_index", LS_PARAM_INT},
               {"storage_scope", LS_PARAM_STRING},
               {"consumer_blocks", LS_PARAM_BLOCKS, .optional = TRUE}},
};

static gboolean cache_write(LsCall *call) {
  LsArena *arena = call->arena;
  LsSite site = ls_arg_site(call, "block");
  const LsStmt *writer;
  const LsBuffer *buffer = check_cacheable(call, site, TRUE, &writer);
  if (!buffer)
    return FALSE;
  /* The chosen consumers read the cache, so the write-back need not come before them. */
  LsStmts chosen = ls_arg_stmts(call, "consumer_blocks");
  LsStmts consumers = ls_successors(arena, site, LS_READ_AFTER_WRITE);
  LsStmts readers = {0};
  LS_EACH (consumer, consumers)
    if (!ls_list_has(chosen, consumer))
      ls_list_push(arena, &readers, consumer);
  return commit_cache(call, cache_after(arena, site, buffer, readers), site.stmt);
}

const LsPrimitive ls_primitive_cache_write = {
    .name = "cache_write",
    .trace_kind = "CacheWrite",
    .summary = "Have a block write into another scope, and copy the result back",
    .apply = cache_write,
    .params = {{"block", LS_PARAM_BLOCK},
               {"write_buffer_index", LS_PARAM_INT},
               {"storage_scope", LS_PARAM_STRING},
               {"consumer_blocks", LS_PARAM_BLOCKS, .optional = TRUE}},
};
