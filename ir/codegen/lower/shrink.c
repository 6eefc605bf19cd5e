/* Each allocation shrinks to the box that is used while it lives, and indices count from the box's
 * corner. A box has one size for all iterations. An axis that depends on data stays whole. */
#include "ir/arith/simplify.h"
#include "ir/codegen/lower/pass.h"
#include "ir/codegen/lower/threads.h"
#include "ir/codegen/lower/uses.h"
#include "ir/core/fold.h"
#include "ir/core/integer.h"
#include "ir/core/rewrite.h"
#include "ir/core/walk.h"

typedef struct {
  LsRewriter base;
  LsLowering *lowering;
  LsKnown known;
  LsStmts loops; /* around the statement; sealed */
} Shrinker;

static LsInterval used_interval(const Shrinker *self, LsBufferUses uses, int axis) {
  LsArena *arena = self->base.arena;
  LsInterval hull = {0};
  for (int i = 0; i < uses.len; i++) {
    const LsBufferUse *use = &uses.items[i];
    LsStmts running = {0};
    LS_EACH (loop, self->loops)
      if (ls_shares_buffer(loop, use->buffer))
        ls_list_push(arena, &running, loop);
    ls_list_extend(arena, &running, use->loops);
    LsInterval interval = ls_use_interval(self->known, use, axis, running);
    if (!interval.min || !interval.max)
      return (LsInterval){0};
    hull = i == 0 ? interval : ls_interval_hull(self->known, hull, interval);
  }
  return hull;
}

/* Whether @span depends on nothing but scalar parameters, as a tile that is given at run
 * time does. */
static gboolean is_passed_in(const LsLowering *lowering, const LsExpr *span) {
  LsExprs vars = {0};
  ls_expr_collect(lowering->arena, span, LS_EXPR_VAR, &vars);
  int n_passed = 0;
  LS_EACH (param, lowering->source->params)
    n_passed += ls_list_has(vars, param.var);
  return !lowering->as_kernels && vars.len > 0 && n_passed == vars.len && !ls_expr_has_load(span);
}

/* The part of @whole to keep, with an extent that is a constant or is passed in. */
static LsRange kept_range(const Shrinker *self, LsInterval used, LsRange whole) {
  LsArena *arena = self->base.arena;
  if (!used.min || !used.max)
    return whole;
  const LsExpr *span = ls_simplify(self->known, ls_sub(arena, used.max, used.min));
  gint64 last = ls_bounds(self->known, span).max;
  if (last >= G_MAXINT32 && is_passed_in(self->lowering, span) &&
      !ls_prove_le(self->known, whole.extent, ls_offset(arena, span, 1)))
    return (LsRange){
        used.min,
        ls_binary_int(arena, LS_EXPR_MAX, ls_simplify(self->known, ls_offset(arena, span, 1)), 1)};
  if (last < 0 || last >= G_MAXINT32 ||
      (whole.extent->kind == LS_EXPR_INT && last + 1 >= whole.extent->value))
    return whole;
  return (LsRange){used.min, ls_int(arena, whole.extent->type, last + 1)};
}

typedef struct {
  gint64 factor, offset; /* `storage_align`: the stride is to be offset modulo factor */
} Alignment;

static gboolean is_alignment_entry(const LsExpr *entry) {
  gboolean all_integers = entry->kind == LS_EXPR_LIST && entry->args.len == 4;
  LS_EACH (item, entry->args)
    all_integers &= item->kind == LS_EXPR_INT && item->value >= 0 && item->value <= G_MAXINT16;
  return all_integers;
}

/* The blocks that asked for it are gone by now, so this looks in the source. */
static Alignment find_alignment(const LsLowering *lowering, const LsBuffer *buffer, int axis) {
  LsStmts blocks = ls_stmt_collect(lowering->arena, lowering->source->root, LS_STMT_BLOCK);
  LS_EACH (block, blocks) {
    const LsExpr *entries = ls_annotations_get(block->block.annotations, "buffer_dim_align");
    LsRegions writes = block->block.writes;
    for (int i = 0; entries && i < entries->args.len; i++) {
      const LsExpr *entry = entries->args.items[i];
      if (is_alignment_entry(entry) && entry->a->value < writes.len &&
          writes.items[entry->a->value].buffer->id == buffer->id && entry->b->value == axis)
        return (Alignment){entry->args.items[2]->value, entry->args.items[3]->value};
    }
  }
  return (Alignment){0};
}

/* Empty unless `storage_align` pads an axis. */
static LsExprs aligned_strides(const LsLowering *lowering, const LsBuffer *buffer) {
  LsArena *arena = lowering->arena;
  LsExprs strides = ls_list_copy(arena, buffer->shape);
  const LsExpr *stride = ls_int(arena, LS_INT32, 1);
  gboolean is_padded = FALSE;
  for (int axis = strides.len - 1; axis >= 0; axis--) {
    Alignment alignment = find_alignment(lowering, buffer, axis);
    if (alignment.factor > 0 && stride->kind == LS_EXPR_INT) {
      gint64 padding = ls_floor_mod(alignment.offset - stride->value, alignment.factor);
      stride = ls_offset(arena, stride, padding);
      is_padded = TRUE;
    }
    strides.items[axis] = stride;
    stride = ls_mul(arena, stride, buffer->shape.items[axis]);
  }
  return is_padded ? strides : (LsExprs){0};
}

static const LsStmt *shrink_allocation(const Shrinker *self, const LsStmt *allocation) {
  LsArena *arena = self->base.arena;
  const LsBuffer *buffer = allocation->buffer;
  if (ls_buffer_escapes(allocation->body, buffer))
    return allocation;

  LsBufferUses uses = ls_uses(arena, allocation->body, buffer);
  LsBuffer fields = *buffer;
  fields.shape = ls_list_copy(arena, buffer->shape);
  LsIndexMap map = {.vars = ls_index_vars(arena, buffer)};
  for (int axis = 0; axis < buffer->shape.len; axis++) {
    LsRange whole = {ls_int(arena, LS_INT32, 0), buffer->shape.items[axis]};
    LsRange kept = kept_range(self, used_interval(self, uses, axis), whole);
    fields.shape.items[axis] = kept.extent;
    ls_list_push(arena, &map.results, ls_sub(arena, map.vars.items[axis], kept.min));
  }
  fields.strides = aligned_strides(self->lowering, &fields);
  fields.elem_offset = NULL;
  return ls_remap_buffer(arena, allocation, buffer, ls_buffer_new(arena, fields), map);
}

static const LsStmt *shrink(LsRewriter *rewriter, const LsStmt *stmt) {
  Shrinker inner = *(Shrinker *)rewriter;
  if (stmt->kind == LS_STMT_LOOP) {
    inner.known = ls_known_inside(inner.known, stmt);
    ls_list_push(rewriter->arena, &inner.loops, stmt);
    ls_list_seal(&inner.loops);
  }
  stmt = ls_rewrite_children(&inner.base, stmt);
  return stmt->kind == LS_STMT_ALLOCATE ? shrink_allocation(&inner, stmt) : stmt;
}

const LsStmt *ls_lower_shrink(LsLowering *lowering, const LsStmt *root) {
  Shrinker self = {{.arena = lowering->arena, .stmt = shrink}, lowering, lowering->known, {0}};
  return ls_tidy(lowering->known, ls_rewrite_stmt(&self.base, root));
}
