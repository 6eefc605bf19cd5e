#include "ir/schedule/index-map.h"

#include "ir/arith/access.h"
#include "ir/arith/itermap.h"
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/walk.h"
#include "ir/text/print.h"

LsType ls_index_type(LsExprs indices) {
  LsType type = LS_INT32;
  LS_EACH (index, indices)
    type = ls_type_common(type, index->type);
  return type;
}

LsExprs ls_block_shape(LsArena *arena, const LsStmt *block) {
  LsExprs shape = {0};
  LS_EACH (axis, block->block.axes)
    ls_list_push(arena, &shape, axis.range.extent);
  return shape;
}

const char *ls_shape_text(LsArena *arena, LsExprs shape) {
  LsStrings texts = {0};
  LS_EACH (extent, shape)
    ls_list_push(arena, &texts, ls_print_expr(arena, extent));
  return ls_format(arena, "(%s)", ls_strings_join(arena, texts, ", "));
}

LsExprs ls_map_indices(LsArena *arena, const LsIndexMap *map, LsExprs indices) {
  LsType type = ls_type_with_lanes(ls_index_type(indices), 1);
  LsExprs results = ls_index_map_apply(arena, map, indices);
  LsExprs mapped = {0};
  LS_EACH (result, results) {
    result = ls_cast(arena, ls_type_with_lanes(type, result->type.lanes), result);
    ls_list_push(arena, &mapped, ls_simplify(ls_known_new(arena), result));
  }
  return mapped;
}

/* Variables named like the map's own, which run over @shape. */
static LsDomain domain_over(LsArena *arena, const LsIndexMap *map, LsExprs shape) {
  LsType type = ls_index_type(shape);
  LsDomain domain = {0};
  for (int i = 0; i < shape.len; i++)
    ls_domain_add(arena, &domain, ls_var(arena, map->vars.items[i]->name, type),
                  ls_range_to(arena, ls_cast(arena, type, shape.items[i])));
  return domain;
}

/* A split takes up its whole period, even where the values stop short of it. */
static LsInterval interval_of_sum(LsKnown known, LsIterSum sum) {
  const LsExpr *extent = ls_iter_sum_extent(known.arena, sum);
  if (sum.splits.len > 0)
    extent = ls_mul(known.arena, extent, sum.splits.items[0].scale);
  return ls_interval_of_range(known, (LsRange){sum.base, extent});
}

gboolean ls_check_mapped_shape(LsCall *call, LsKnown known, const LsIndexMap *map, LsExprs shape,
                               const LsStmt *culprit, LsExprs *mapped) {
  LsArena *arena = call->arena;
  LS_EACH (result, map->results)
    if (!ls_type_is_integer(result->type))
      return ls_refuse(call, "schedule/bad-argument", NULL, NULL,
                       "the index map must give integers, and `%s` is none",
                       ls_print_expr(arena, result));
  LsDomain domain = domain_over(arena, map, shape);
  LsExprs results = ls_map_indices(arena, map, domain.vars);
  known.keep_unit_vars = TRUE;
  const LsIterMap *splits = ls_iter_map_detect(known, results, domain, NULL, LS_ITER_UNCHECKED);
  *mapped = (LsExprs){0};
  for (int i = 0; i < results.len; i++) {
    LsInterval values = splits ? interval_of_sum(known, splits->indices.items[i])
                               : ls_relax(known, results.items[i], domain);
    if (!values.min || !values.max || !ls_expr_is_int(ls_simplify(known, values.min), 0) ||
        ls_bounds(known, values.max).max < -1)
      return ls_refuse(call, "schedule/index-map-origin", culprit,
                       "Check failed: (is_zero(range->min)) is false",
                       "the new index `%s` is not shown to count up from 0 over the shape %s",
                       ls_print_expr(arena, map->results.items[i]), ls_shape_text(arena, shape));
    ls_list_push(arena, mapped, ls_simplify(known, ls_offset(arena, values.max, 1)));
  }
  return TRUE;
}

/* Why @results cannot be undone. */
static const char *obstacle_to_inverse(LsKnown known, LsExprs results, LsDomain domain) {
  LsArena *arena = known.arena;
  for (int i = 0; i < domain.vars.len; i++) {
    gboolean is_kept = ls_expr_is_int(domain.ranges.items[i].extent, 1);
    LS_EACH (result, results)
      is_kept |= ls_expr_uses(result, domain.vars.items[i]);
    if (!is_kept)
      return ls_format(arena, "it drops `%s`", domain.vars.items[i]->name);
  }
  LS_EACH (result, results) {
    const LsIterMap *alone =
        ls_iter_map_detect(known, LS_LIST_OF(LsExprs, result), domain, NULL, LS_ITER_UNCHECKED);
    if (!alone)
      return ls_format(arena, "`%s` is no split or gapless fusion of the indices",
                       ls_print_expr(arena, result));
    LS_EACH (split, alone->indices.items[0].splits)
      if (!ls_expr_is_int(split.scale, 1))
        return ls_format(arena, "`%s` leaves gaps", ls_print_expr(arena, result));
  }
  return "its results overlap, or lose part of an index";
}

static gboolean is_dense(const LsIterMap *map) {
  LS_EACH (index, map->indices)
    LS_EACH (split, index.splits)
      if (!ls_expr_is_int(split.scale, 1) && !ls_expr_is_int(split.extent, 1))
        return FALSE;
  return TRUE;
}

gboolean ls_check_inverse(LsCall *call, LsKnown known, const LsIndexMap *map, LsExprs shape,
                          LsExprs mapped, const LsStmt *culprit, LsInverse *inverse) {
  LsArena *arena = call->arena;
  LsDomain domain = domain_over(arena, map, shape);
  LsExprs results = ls_map_indices(arena, map, domain.vars);
  known.keep_unit_vars = TRUE;
  const LsIterMap *splits = ls_iter_map_detect(known, results, domain, NULL, LS_ITER_INJECTIVE);
  if (!splits || !is_dense(splits))
    return ls_refuse(call, "schedule/index-map-not-invertible", culprit,
                     "Could not parse mapping as sum of iterators",
                     "the index map cannot be inverted over the shape %s: %s",
                     ls_shape_text(arena, shape), obstacle_to_inverse(known, results, domain));

  *inverse = (LsInverse){0};
  for (int i = 0; i < results.len; i++) {
    const LsExpr *result = results.items[i];
    const char *name = result->kind == LS_EXPR_VAR ? result->name : ls_format(arena, "axis%d", i);
    const LsVar *var = ls_var(arena, name, result->type);
    ls_list_push(arena, &inverse->map.vars, var);
    known = ls_known_range(known, var, ls_range_to(arena, mapped.items[i]));
  }
  const LsExpr *in_image;
  LsSubst old = ls_iter_map_invert(known, splits, inverse->map.vars, &in_image);
  LS_EACH (var, domain.vars) {
    const LsExpr *value = ls_subst_lookup(&old, var);
    ls_list_push(arena, &inverse->map.results,
                 value ? ls_simplify(known, value) : ls_number(arena, var->type, 0));
  }
  if (in_image && !ls_prove(known, in_image))
    inverse->padding = ls_simplify(known, ls_not(arena, in_image));
  return TRUE;
}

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
  LsExprs mapped = ls_map_indices(arena, &relayout->map, indices);
  LsRegion box = ls_region_whole(arena, relayout->after);
  for (int i = 0; i < mapped.len; i++)
    box.ranges.items[i] =
        ls_interval_to_range(known, ls_relax(known, mapped.items[i], offsets), box.ranges.items[i]);
  return box;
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
