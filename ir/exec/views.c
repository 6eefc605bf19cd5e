#include "ir/exec/views.h"

#include "ir/arith/simplify.h"
#include "ir/core/fold.h"

const LsBuffer *ls_views_add_storage(LsArena *arena, LsViews *views, const LsBuffer *declared,
                                     LsExprs shape) {
  if (declared->type.lanes > 1)
    ls_list_push(arena, &shape, ls_int(arena, LS_INT32, declared->type.lanes));
  const LsBuffer *plain = ls_buffer_new(arena, (LsBuffer){
                                                   .id = declared->id,
                                                   .name = declared->name,
                                                   .type = ls_type_with_lanes(declared->type, 1),
                                                   .shape = shape,
                                                   .scope = declared->scope,
                                               });
  ls_list_push(arena, &views->storages, (LsStorage){declared, plain});
  return plain;
}

static const LsStorage *find_storage(const LsViews *views, const LsBuffer *buffer) {
  for (int i = views->storages.len - 1; i >= 0; i--)
    if (views->storages.items[i].declared->data == buffer->data)
      return &views->storages.items[i];
  return NULL;
}

const LsBuffer *ls_views_origin(const LsViews *views, const LsBuffer *buffer) {
  LS_EACH (match, views->matches)
    if (match.buffer->data == buffer->data)
      return match.buffer;
  const LsStorage *storage = find_storage(views, buffer);
  return storage ? storage->declared : NULL;
}

/* In lanes, like the two functions below. */
static LsExprs strides_of(LsArena *arena, const LsBuffer *buffer) {
  gboolean is_compact = buffer->strides.len != buffer->shape.len;
  LsExprs strides = ls_list_copy(arena, buffer->shape);
  const LsExpr *lanes = ls_int(arena, LS_INT32, buffer->type.lanes);
  const LsExpr *compact = lanes;
  for (int i = strides.len - 1; i >= 0; i--) {
    strides.items[i] = is_compact ? compact : ls_mul(arena, buffer->strides.items[i], lanes);
    compact = ls_mul(arena, compact, buffer->shape.items[i]);
  }
  return strides;
}

static const LsExpr *offset_of(LsArena *arena, const LsBuffer *buffer) {
  const LsExpr *offset = buffer->elem_offset ? buffer->elem_offset : ls_int(arena, LS_INT32, 0);
  return ls_binary_int(arena, LS_EXPR_MUL, offset, buffer->type.lanes);
}

static const LsExpr *position_of(LsArena *arena, const LsBuffer *buffer, LsExprs indices) {
  LsExprs strides = strides_of(arena, buffer);
  const LsExpr *position = offset_of(arena, buffer);
  for (int i = 0; i < indices.len; i++)
    position = ls_add(arena, position, ls_mul(arena, indices.items[i], strides.items[i]));
  return position;
}

/* What is left over goes to the first index, where a bounds check sees it. */
static LsExprs indices_at(LsKnown known, const LsBuffer *buffer, const LsExpr *position) {
  LsArena *arena = known.arena;
  LsExprs strides = strides_of(arena, buffer);
  const LsExpr *rest = ls_sub(arena, position, offset_of(arena, buffer));
  LsExprs indices = {0};
  LS_EACH (stride, strides) {
    ls_list_push(arena, &indices, ls_floordiv(arena, rest, stride));
    rest = ls_floormod(arena, rest, stride);
  }
  if (buffer->type.lanes > 1)
    ls_list_push(arena, &indices, rest);
  return ls_simplify_all(known, indices);
}

/* A match may leave out leading axes of its source, along which it is one element thick. */
static LsExprs indices_in_source(LsArena *arena, LsRegion source, LsExprs indices) {
  int left_out = source.ranges.len - indices.len;
  LsExprs result = {0};
  for (int i = 0; i < source.ranges.len; i++) {
    const LsExpr *min = source.ranges.items[i].min;
    ls_list_push(arena, &result,
                 i < left_out ? min : ls_add(arena, min, indices.items[i - left_out]));
  }
  return result;
}

LsElement ls_views_resolve(LsKnown known, const LsViews *views, const LsBuffer *buffer,
                           LsExprs indices, const LsExpr *lane) {
  LsArena *arena = known.arena;
  for (int i = views->matches.len - 1; i >= 0; i--) {
    LsMatch match = views->matches.items[i];
    if (match.buffer == buffer && indices.len <= match.source.ranges.len) {
      indices = indices_in_source(arena, match.source, indices);
      buffer = match.source.buffer;
    }
  }
  const LsStorage *storage = find_storage(views, buffer);
  if (!storage || storage->declared->type.bits != buffer->type.bits ||
      indices.len != buffer->shape.len)
    return (LsElement){0};
  if (storage->declared != buffer) {
    const LsExpr *position = ls_add(arena, position_of(arena, buffer, indices), lane);
    indices = indices_at(known, storage->declared, position);
  } else if (buffer->type.lanes > 1) {
    ls_list_push(arena, &indices, lane);
  }
  return (LsElement){storage->plain, indices};
}
