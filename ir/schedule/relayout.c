#include "ir/schedule/relayout.h"

#include "ir/arith/access.h"
#include "ir/arith/itermap.h"
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/walk.h"
#include "ir/schedule/index-map.h"

/* Rewrites accesses under the loops and axes around them: those of one buffer into a new layout,
 * or with no relayout all of them into normal form. */
typedef struct {
  LsRewriter base;
  const LsRelayout *relayout;
  gboolean is_verbatim;
  LsDomain domain;
} Mover;

static gboolean varies(const LsExpr *index, LsDomain domain) {
  for (int i = 0; i < domain.vars.len; i++)
    if (!ls_expr_is_int(domain.ranges.items[i].extent, 1) &&
        ls_expr_uses(index, domain.vars.items[i]))
      return TRUE;
  return FALSE;
}

/* An index over axes of extent 1 stays as it is. Inlining later reads a guard off it, which keeps
 * padding out of the result. */
static LsExprs tidy_indices(const Mover *self, LsExprs indices) {
  LsKnown known = ls_known_new(self->base.arena);
  LsExprs tidy = ls_list_copy(known.arena, ls_simplify_all(known, indices));
  LsExprs normal = ls_iter_simplify(known, tidy, self->domain, NULL);
  for (int i = 0; i < tidy.len; i++)
    if (tidy.items[i]->kind != LS_EXPR_VAR && varies(tidy.items[i], self->domain))
      tidy.items[i] = normal.items[i];
  return tidy;
}

static void move_access(const Mover *self, const LsBuffer **buffer, LsExprs *indices) {
  const LsRelayout *relayout = self->relayout;
  if (relayout && *buffer != relayout->before)
    return;
  if (relayout) {
    *buffer = relayout->after;
    *indices = ls_map_indices(self->base.arena, &relayout->map, *indices);
  }
  if (!self->is_verbatim)
    *indices = tidy_indices(self, *indices);
}

static const LsExpr *move_load(LsRewriter *rewriter, const LsExpr *e) {
  e = ls_rewrite_operands(rewriter, e);
  if (e->kind != LS_EXPR_LOAD)
    return e;
  const LsBuffer *buffer = e->buffer;
  LsExprs indices = e->args;
  move_access((Mover *)rewriter, &buffer, &indices);
  return buffer == e->buffer && ls_exprs_equal(indices, e->args)
             ? e
             : ls_load(rewriter->arena, buffer, indices);
}

/* A box in the new layout that holds all of @region. */
static LsRegion map_region(LsArena *arena, const LsRelayout *relayout, LsRegion region) {
  LsKnown known = ls_known_new(arena);
  LsDomain offsets = {0};
  LsExprs indices = {0};
  LS_EACH (range, region.ranges) {
    const LsVar *offset = ls_var(arena, "offset", range.min->type);
    ls_domain_add(arena, &offsets, offset, ls_range_to(arena, range.extent));
    ls_list_push(arena, &indices, ls_add(arena, range.min, offset));
  }
  LsRegion point =
      ls_region_point(arena, relayout->after, ls_map_indices(arena, &relayout->map, indices));
  return ls_box_to_region(known, relayout->after, ls_relax_region(known, point, offsets));
}

static LsRegion tidy_region(const Mover *self, LsRegion region) {
  LsArena *arena = self->base.arena;
  LsExprs starts = {0};
  LS_EACH (range, region.ranges)
    ls_list_push(arena, &starts, range.min);
  starts = tidy_indices(self, starts);
  region.ranges = ls_list_copy(arena, region.ranges);
  for (int i = 0; i < starts.len; i++)
    region.ranges.items[i] =
        (LsRange){starts.items[i], ls_simplify(ls_known_new(arena), region.ranges.items[i].extent)};
  return region;
}

/* A moved region is the one that the new body shows, if it shows one among @seen. */
static LsRegions move_regions(const Mover *self, LsRegions regions, LsRegions seen) {
  const LsRelayout *relayout = self->relayout;
  LsRegions moved = {0};
  LS_EACH (region, regions) {
    if (!relayout) {
      region = tidy_region(self, region);
    } else if (region.buffer == relayout->before) {
      const LsRegion *shown = ls_regions_find(seen, relayout->after);
      region = shown ? *shown : map_region(self->base.arena, relayout, region);
    }
    ls_list_push(self->base.arena, &moved, region);
  }
  return moved;
}

static gboolean mentions(const LsBlock *block, const LsBuffer *buffer) {
  gboolean found = ls_regions_find(block->reads, buffer) ||
                   ls_regions_find(block->writes, buffer) ||
                   ls_list_has(block->allocations, buffer);
  LS_EACH (match, block->matches)
    found |= match.source.buffer == buffer;
  return found;
}

static void move_storage(LsArena *arena, const LsRelayout *relayout, LsBlock *block) {
  block->allocations = ls_list_copy(arena, block->allocations);
  int position = ls_list_find(block->allocations, relayout->before);
  if (position >= 0)
    block->allocations.items[position] = relayout->after;
  block->matches = ls_list_copy(arena, block->matches);
  for (int i = 0; i < block->matches.len; i++) {
    LsRegion *source = &block->matches.items[i].source;
    if (source->buffer == relayout->before)
      *source = map_region(arena, relayout, *source);
  }
}

static const LsStmt *move_header(const Mover *self, const LsStmt *block) {
  LsArena *arena = self->base.arena;
  LsStmt fields = *block;
  LsAccess seen = {0};
  if (self->relayout) {
    if (!mentions(&block->block, self->relayout->before))
      return block;
    move_storage(arena, self->relayout, &fields.block);
    seen = ls_infer_access(arena, &fields, (LsBuffers){0});
  }
  fields.block.reads = move_regions(self, block->block.reads, seen.reads);
  fields.block.writes = move_regions(self, block->block.writes, seen.writes);
  return ls_stmt_new(arena, fields);
}

static const LsStmt *move_stmt(LsRewriter *rewriter, const LsStmt *stmt) {
  LsArena *arena = rewriter->arena;
  Mover inside = *(Mover *)rewriter;
  if (stmt->kind == LS_STMT_LOOP)
    ls_domain_add(arena, &inside.domain, stmt->loop.var, stmt->loop.range);
  if (stmt->kind == LS_STMT_BLOCK)
    LS_EACH (axis, stmt->block.axes)
      ls_domain_add(arena, &inside.domain, axis.var, axis.range);
  stmt = ls_rewrite_children(&inside.base, stmt);
  if (stmt->kind == LS_STMT_BLOCK)
    return move_header(&inside, stmt);
  if (stmt->kind != LS_STMT_STORE)
    return stmt;
  LsStmt fields = *stmt;
  move_access(&inside, &fields.store.buffer, &fields.store.indices);
  return fields.store.indices.items == stmt->store.indices.items ? stmt
                                                                 : ls_stmt_new(arena, fields);
}

static const LsStmt *move(LsArena *arena, const LsStmt *stmt, Mover mover) {
  mover.base = (LsRewriter){.arena = arena, .expr = move_load, .stmt = move_stmt};
  return ls_rewrite_stmt(&mover.base, stmt);
}

const LsStmt *ls_relayout_stmt(LsArena *arena, const LsStmt *stmt, const LsRelayout *relayout) {
  return move(arena, stmt, (Mover){.relayout = relayout});
}

const LsStmt *ls_relayout_verbatim(LsArena *arena, const LsStmt *stmt, const LsRelayout *relayout) {
  return move(arena, stmt, (Mover){.relayout = relayout, .is_verbatim = TRUE});
}

const LsStmt *ls_tidy_accesses(LsArena *arena, const LsStmt *stmt) {
  return move(arena, stmt, (Mover){0});
}
