/* Which tile sizes are worth trying. */
#include "ir/tiling/portable/search.h"

#include <math.h>

enum {
  MOST_TURNS = 8, /* tiles for each core, up to which an even deal is sought */
  LARGEST_DIVISOR_TRIED = 1024,
};

static void add_rung(LsLadder *ladder, int64_t extent, int64_t size) {
  int place = 0;
  while (place < ladder->count && ladder->sizes[place] < size)
    place++;
  if (size > extent || ladder->count == LS_MAX_RUNGS ||
      (place < ladder->count && ladder->sizes[place] == size))
    return;
  for (int i = ladder->count++; i > place; i--)
    ladder->sizes[i] = ladder->sizes[i - 1];
  ladder->sizes[place] = size;
}

LsLadder ls_ladder(int64_t extent, int64_t cores, bool is_fine) {
  LsLadder ladder = {1, {extent}};
  for (int power = 0; power < 63 && extent >> power > 0; power++)
    add_rung(&ladder, extent, (int64_t)1 << power);
  if (!is_fine)
    return ladder;
  for (int64_t turns = 1; turns <= MOST_TURNS; turns++)
    add_rung(&ladder, extent, (extent - 1) / (turns * cores) + 1);
  for (int64_t size = 1; size <= extent / 3; size *= 2)
    add_rung(&ladder, extent, 3 * size);
  for (int64_t divisor = 2; divisor <= LARGEST_DIVISOR_TRIED; divisor++)
    if (extent % divisor == 0) {
      add_rung(&ladder, extent, divisor);
      add_rung(&ladder, extent, extent / divisor);
    }
  /* The smallest size that gives each number of tiles has the smallest tail. */
  for (int64_t count = 2; count < extent && ladder.count < LS_MAX_RUNGS; count += 1 + count / 12)
    add_rung(&ladder, extent, (extent - 1) / count + 1);
  return ladder;
}

/* The sizes of one axis in a grid: @count of them, spread evenly over those that it could take. */
typedef struct {
  LsLadder ladder; /* empty for every size */
  int64_t available, count;
} GridAxis;

static GridAxis grid_axis(int64_t extent, int64_t cores, int64_t most) {
  if (extent <= most)
    return (GridAxis){.available = extent, .count = extent};
  LsLadder coarse = ls_ladder(extent, cores, false);
  LsLadder ladder = most < 2 * coarse.count ? coarse : ls_ladder(extent, cores, true);
  return (GridAxis){ladder, ladder.count, most < ladder.count ? most : ladder.count};
}

static int64_t grid_size(const GridAxis *axis, int64_t position) {
  int64_t rung = position * (axis->available - 1) / (axis->count - 1);
  return axis->ladder.count > 0 ? axis->ladder.sizes[rung] : rung + 1;
}

void ls_visit_grid(const LsSearchSpace *space, int limit,
                   bool (*visit)(void *data, LsChoice choice), void *data) {
  /* Short axes go first, and leave to the others what they do not need of the limit. */
  GridAxis axes[LS_MAX_TILE_AXES] = {0};
  int64_t total = 1;
  for (int left = space->n_axes; left > 0; left--) {
    int next = -1;
    for (int axis = 0; axis < space->n_axes; axis++)
      if (axes[axis].count == 0 && (next < 0 || space->extents[axis] < space->extents[next]))
        next = axis;
    double most = floor(pow((double)limit / (double)total, 1.0 / left) + 1e-9);
    axes[next] =
        grid_axis(space->extents[next], space->hardware->cores, most < 1 ? 1 : (int64_t)most);
    total *= axes[next].count;
  }
  for (int64_t point = 0; point < total; point++) {
    LsChoice choice = space->start;
    int64_t rest = point;
    for (int axis = space->n_axes - 1; axis >= 0; axis--) {
      if (axes[axis].count > 1)
        choice.tiles[axis] = grid_size(&axes[axis], rest % axes[axis].count);
      rest /= axes[axis].count;
    }
    if (!visit(data, choice))
      return;
  }
}
