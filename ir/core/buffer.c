#include "ir/core/buffer.h"

#include "ir/core/fence.h"
#include "ir/core/fold.h"

const LsBuffer *ls_buffer_new(LsArena *arena, LsBuffer fields) {
  if (fields.shape.len > LS_MAX_RANK)
    ls_fence_breach("builds a buffer of", LS_MAX_RANK, "dimensions");
  if (!fields.id)
    fields.id = ls_id_new();
  if (!fields.data)
    fields.data = ls_var(arena, fields.name, LS_HANDLE);
  if (!fields.scope)
    fields.scope = "global";
  fields.shape = ls_list_copy(arena, fields.shape);
  fields.strides = ls_list_copy(arena, fields.strides);
  fields.axis_separators = ls_list_copy(arena, fields.axis_separators);
  return ls_arena_copy(arena, &fields, sizeof fields);
}

const LsExpr *ls_buffer_size(LsArena *arena, const LsBuffer *buffer) {
  const LsExpr *size = ls_int(arena, LS_INT64, 1);
  LS_EACH (extent, buffer->shape)
    size = ls_mul(arena, size, extent);
  return size;
}

LsRegion ls_region_whole(LsArena *arena, const LsBuffer *buffer) {
  LsRanges ranges = {0};
  LS_EACH (extent, buffer->shape)
    ls_list_push(arena, &ranges, ls_range_to(arena, extent));
  return (LsRegion){buffer, ls_list_slice(ranges, 0, ranges.len)};
}

LsRegion ls_region_point(LsArena *arena, const LsBuffer *buffer, LsExprs indices) {
  LsRanges ranges = {0};
  LS_EACH (index, indices)
    ls_list_push(arena, &ranges, ls_range_at(arena, index));
  return (LsRegion){buffer, ls_list_slice(ranges, 0, ranges.len)};
}

const LsRegion *ls_regions_find(LsRegions regions, const LsBuffer *buffer) {
  for (int i = 0; i < regions.len; i++)
    if (regions.items[i].buffer == buffer)
      return &regions.items[i];
  return NULL;
}
