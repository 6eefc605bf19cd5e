#include "ir/tensorize/shrink.h"

#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/core/walk.h"
#include "ir/schedule/dataflow.h"

typedef struct {
  LsSite site;
  LsRegion region; /* in terms of the loops */
} Use;
typedef LS_LIST(Use) Uses;

/* None if `storage_align` pads the buffer, which changes its strides again. */
static Uses uses_of(LsArena *arena, LsSite scope, const LsBuffer *buffer) {
  Uses uses = {0};
  LsStmts blocks = ls_stmt_outer_blocks(arena, scope.stmt->body);
  LS_EACH (block, blocks) {
    if (ls_regions_find(block->block.writes, buffer) &&
        ls_annotations_get(block->block.annotations, "buffer_dim_align"))
      return (Uses){0};
    LsRegions regions = ls_list_copy(arena, block->block.reads);
    ls_list_extend(arena, &regions, block->block.writes);
    LS_EACH (region, regions)
      if (region.buffer == buffer)
        ls_list_push(arena, &uses,
                     (Use){ls_site_find(arena, scope.func, block->id),
                           ls_region_outside(arena, block, region)});
  }
  return uses;
}

static LsRange range_used(LsKnown known, Uses uses, LsSite common, int dimension) {
  const LsBuffer *buffer = uses.items[0].region.buffer;
  LsInterval hull = {0};
  for (int i = 0; i < uses.len; i++) {
    Use use = uses.items[i];
    LsInterval used =
        ls_relax_range(known, use.region.ranges.items[dimension],
                       ls_site_domain(known.arena, use.site, common.stmt, buffer->scope));
    hull = i == 0 ? used : ls_interval_hull(known, hull, used);
  }
  return ls_interval_to_range(known, hull,
                              ls_range_to(known.arena, buffer->shape.items[dimension]));
}

LsRegion ls_window_once_shrunk(LsArena *arena, LsSite tile, LsRegion window) {
  LsSite scope = ls_site_scope(tile);
  if (!scope.stmt || ls_site_allocator(tile, window.buffer).stmt != scope.stmt)
    return (LsRegion){0};
  Uses uses = uses_of(arena, scope, window.buffer);
  if (uses.len == 0)
    return (LsRegion){0};
  LsSite common = ls_site_parent(tile);
  LS_EACH (use, uses)
    common = ls_site_common(common, use.site);

  LsKnown known = ls_site_known(arena, tile);
  LsRanges ranges = ls_list_copy(arena, ls_region_outside(arena, tile.stmt, window).ranges);
  LsBuffer shrunk = *window.buffer;
  shrunk.shape = (LsExprs){0};
  for (int i = 0; i < ranges.len; i++) {
    LsRange used = range_used(ls_site_known(arena, common), uses, common, i);
    if (used.extent->kind != LS_EXPR_INT)
      return (LsRegion){0};
    ls_list_push(arena, &shrunk.shape, used.extent);
    ranges.items[i].min = ls_simplify(known, ls_sub(arena, ranges.items[i].min, used.min));
  }
  return (LsRegion){ls_buffer_new(arena, shrunk), ranges};
}
