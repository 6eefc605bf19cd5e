/* Laying the grids out. grids-sketch.c draws them. */
#include "render/tiles/grids.h"

#include "ir/core/integer.h"

#include <math.h>

enum {
  DEFAULT_WIDTH = 900,
  DEFAULT_CELLS_HEIGHT = 300,
  MAX_GRIDS = 24,

  /* A long axis is still shown in full if it has at most this many tiles. */
  MAX_WHOLE_TILES = 16,
  /* Otherwise it is shown a page at a time, with a tile to spare on either side. */
  PAGE_TILES = 8,
  MIN_PAGE_ELEMENTS = 24,

  SPACING = 18,
  MIN_FRAME_WIDTH = 132,
  MIN_THICKNESS = 18,
};

/* The size of an element, in a short axis. A long one is as long as LS_GRIDS_SHORT_AXIS of them. */
#define MIN_UNIT 1.4
#define MAX_UNIT 22.0
#define MAX_STRETCH 2.0

/* Tiles that would be drawn smaller than the first are merged into patches of the second. */
#define MIN_TILE_SIZE 1.3
#define GRAIN_SIZE 8.0

/* Choosing the axes */

static int interest_of(const LsTour *tour, LsTiler tiler, int axis) {
  gint64 extent = tour->buffers.items[tiler.access->buffer].shape.items[axis];
  gint64 pitch = ls_tiler_pitch(tiler, axis);
  if (extent == 1)
    return 0;
  return pitch > 1 ? 3 : pitch == 0 ? 2 : 1;
}

static int best_axis(const LsTour *tour, LsTiler tiler, int other_than) {
  int best = -1;
  for (int i = 0; i < tiler.access->indices.len; i++)
    if (i != other_than &&
        (best < 0 || interest_of(tour, tiler, i) >= interest_of(tour, tiler, best)))
      best = i;
  return best;
}

static LsGridAxis describe_axis(const LsTour *tour, LsTiler tiler, int axis) {
  if (axis < 0)
    return (LsGridAxis){.axis = -1, .extent = 1, .padded = 1};
  return (LsGridAxis){.axis = axis,
                      .extent = tour->buffers.items[tiler.access->buffer].shape.items[axis],
                      .padded = ls_tiler_padded_extent(tour, tiler, axis),
                      .pitch = ls_tiler_pitch(tiler, axis)};
}

static LsGrid new_grid(const LsTour *tour, LsTiler tiler) {
  int first = best_axis(tour, tiler, -1), second = best_axis(tour, tiler, first);
  return (LsGrid){.buffer = tiler.access->buffer,
                  .tiler = tiler,
                  .x = describe_axis(tour, tiler, MAX(first, second)),
                  .y = describe_axis(tour, tiler, MIN(first, second))};
}

enum {
  IN_NEST = 1 << 0,
  ELSEWHERE = 1 << 1, /* in another nest, or outside the function */
};

/* For each buffer, where it is used. */
static guint8 *find_uses(LsArena *arena, const LsTour *tour, const LsTourStop *stop) {
  guint8 *uses = ls_new_array(arena, guint8, tour->buffers.len);
  const LsTourStatement *current = &tour->statements.items[stop->first];
  int first = stop->n_stepped ? current->loops.items[0]->first : stop->first;
  int end = stop->n_stepped ? current->loops.items[0]->end : stop->end;
  for (int i = 0; i < tour->statements.len; i++)
    LS_EACH (access, tour->statements.items[i].accesses)
      uses[access.buffer] |= i >= first && i < end ? IN_NEST : ELSEWHERE;
  for (int i = 0; i < tour->buffers.len; i++)
    uses[i] |= ls_func_has_param(tour->func, tour->buffers.items[i].buffer) ? ELSEWHERE : 0;
  return uses;
}

static gboolean is_wanted(const LsTour *tour, const LsGridsOptions *options, int buffer, int uses) {
  LS_EACH (name, options->buffers)
    if (g_str_equal(name, tour->buffers.items[buffer].buffer->name))
      return TRUE;
  if (options->buffers.len > 0 || (options->hides_temporaries && uses == IN_NEST))
    return FALSE;
  return tour->buffers.len <= LS_GRIDS_FEW || uses & IN_NEST;
}

static void choose_grids(LsArena *arena, LsGrids *self, const LsGridsOptions *options) {
  const LsTour *tour = self->tour;
  const LsTiler *tilers = ls_tour_tilers(arena, tour);
  const guint8 *uses = find_uses(arena, tour, &self->stop);
  for (int i = 0; i < tour->buffers.len; i++) {
    if (self->grids.len < MAX_GRIDS && is_wanted(tour, options, i, uses[i]))
      ls_list_push(arena, &self->grids, new_grid(tour, tilers[i]));
    else if (options->buffers.len == 0)
      self->n_left_out++;
  }
}

/* Placing the grids */

static double length_of(const LsGridAxis *axis, double unit) {
  double length = (double)MIN(axis->padded, LS_GRIDS_SHORT_AXIS) * unit;
  return round(fmax(length, fmin((double)axis->padded, 2) * MIN_THICKNESS));
}

static double tick_room(LsArena *arena, const LsGrid *grid) {
  if (grid->y.axis < 0)
    return 0;
  const char *widest = ls_format(arena, "%" G_GINT64_FORMAT, grid->y.extent);
  return ls_sketch_text_width(widest, LS_GRIDS_TICK_SIZE, 0) + 4;
}

static void centre_row(LsGrids *self, int first, int end, double width) {
  double slack = floor((self->width - width) / 2);
  for (int i = first; i < end; i++) {
    self->grids.items[i].frame.x += slack;
    self->grids.items[i].cells.x += slack;
  }
}

typedef struct {
  double *tick_rooms;
  double unit;
  double stretch; /* sideways, of the grids whose cells are not square in any case */
  double top;
} Plan;

static void size_grid(LsGrid *grid, Plan plan, double tick_room) {
  gboolean is_long = MAX(grid->x.padded, grid->y.padded) > LS_GRIDS_SHORT_AXIS;
  grid->cells = (LsGraphBox){tick_room, LS_GRIDS_LINE + LS_GRIDS_TICKS,
                             length_of(&grid->x, plan.unit * (is_long ? plan.stretch : 1)),
                             length_of(&grid->y, plan.unit)};
  grid->frame = (LsGraphBox){0, 0, fmax(tick_room + grid->cells.width, MIN_FRAME_WIDTH),
                             grid->cells.y + grid->cells.height + 2 + LS_GRIDS_LINE};
}

static void move_grid(LsGrid *grid, double x, double y) {
  grid->frame.x = x;
  grid->frame.y = y;
  grid->cells.x += x;
  grid->cells.y += y;
}

/* Sets the grids out in rows, with low ones stacked where a row is tall enough. Returns the height
 * that takes; infinite if a grid is too wide. */
static double flow(LsGrids *self, Plan plan) {
  double room = self->width - 2 * LS_GRIDS_MARGIN, tallest = 0;
  for (int i = 0; i < self->grids.len; i++) {
    size_grid(&self->grids.items[i], plan, plan.tick_rooms[i]);
    if (self->grids.items[i].frame.width > room && plan.unit * plan.stretch > MIN_UNIT)
      return INFINITY;
    tallest = fmax(tallest, self->grids.items[i].frame.height);
  }
  LsGraphBox row = {0, plan.top, 0, 0}, column = {0};
  int row_start = 0;
  for (int i = 0; i < self->grids.len; i++) {
    LsGrid *grid = &self->grids.items[i];
    if (i > 0 &&
        (column.height + grid->frame.height > tallest || column.x + grid->frame.width > room))
      column = (LsGraphBox){.x = row.width + SPACING};
    if (column.x > 0 && column.x + grid->frame.width > room) {
      centre_row(self, row_start, i, row.width);
      row_start = i;
      row = (LsGraphBox){.y = row.y + row.height + SPACING / 2.0};
      column.x = 0;
    }
    move_grid(grid, column.x, row.y + column.height);
    column.height += grid->frame.height;
    row.width = fmax(row.width, column.x + grid->frame.width);
    row.height = fmax(row.height, column.height);
  }
  centre_row(self, row_start, self->grids.len, row.width);
  return row.y + row.height - plan.top;
}

static void place_grids(LsArena *arena, LsGrids *self, double wanted_height) {
  Plan plan = {ls_new_array(arena, double, self->grids.len), MAX_UNIT, 1, LS_GRIDS_LINE + 10};
  for (int i = 0; i < self->grids.len; i++)
    plan.tick_rooms[i] = tick_room(arena, &self->grids.items[i]);
  double borders = plan.top + LS_GRIDS_LINE + 6;
  double room = wanted_height > 0 ? wanted_height - borders
                                  : DEFAULT_CELLS_HEIGHT * ceil(self->grids.len / 5.0);
  while (plan.unit > MIN_UNIT && flow(self, plan) > room)
    plan.unit -= plan.unit > 4 ? 1 : 0.1; /* cells that have lines are whole pixels */
  double needed = flow(self, plan);
  plan.stretch = MAX_STRETCH;
  while (plan.stretch > 1 && flow(self, plan) > needed)
    plan.stretch -= 0.125;
  double slack = wanted_height > 0 ? fmax(room - needed, 0) : 0;
  plan.top += floor(slack / 2);
  flow(self, plan);
  self->height = needed + slack + borders;
}

/* Choosing what is on view */

/* @focus is an index of the current tile. The parts take up @length between them. */
static void choose_window(LsGridAxis *axis, gint64 focus, gboolean is_whole, double start,
                          double length) {
  gint64 pitch = axis->pitch;
  axis->window = (LsAxisWindow){{{0, axis->padded - 1}}, 1};
  axis->starts[0] = start;
  axis->scale = length / (double)axis->padded;
  if (is_whole || pitch == 0 || axis->padded <= LS_GRIDS_SHORT_AXIS ||
      ls_ceil_div(axis->extent, pitch) <= MAX_WHOLE_TILES)
    return;

  gint64 page = MAX(PAGE_TILES, ls_ceil_div(MIN_PAGE_ELEMENTS, pitch)) * pitch;
  gint64 shown = page + 2 * pitch, first = MAX(focus / page * page - pitch, 0);
  gint64 last_tile = (axis->extent - MAX(pitch / 2, 1)) / pitch * pitch;
  axis->scale = (length - LS_GRIDS_GAP) / (double)(shown + axis->padded - last_tile);
  if (first + shown >= last_tile) {
    axis->window.parts[0].min = last_tile - shown;
    axis->starts[0] = start + LS_GRIDS_GAP;
    return;
  }
  axis->window = (LsAxisWindow){{{first, first + shown - 1}, {last_tile, axis->padded - 1}}, 2};
  axis->starts[1] = start + (double)shown * axis->scale + LS_GRIDS_GAP;
}

static void choose_grain(LsGridAxis *axis) {
  if ((double)MAX(axis->pitch, 1) * axis->scale < MIN_TILE_SIZE)
    axis->window.grain = (gint64)(GRAIN_SIZE / axis->scale);
}

/* Where the stop touches the buffer, or else where the tile in the same loops does. */
static void find_focus(const LsGrids *self, LsGrid *grid) {
  const LsTouched *touch = &self->touches[grid->buffer];
  const LsCover *cover = touch->writes.touched.len ? &touch->writes : &touch->reads;
  const LsTourStatement *statement = grid->tiler.statement;
  LsBounds slots[LS_MAX_SLOTS] = {0};
  for (int i = 0; i < statement->n_stepped; i++)
    slots[i].min = slots[i].max = ls_tour_value_at(self->tour, &self->stop, statement, i);
  LsFormulas indices = grid->tiler.access->indices;
  for (int i = 0; i < indices.len; i++) {
    gint64 index = cover->touched.len ? ls_patches_bounds(cover->touched, i).min
                                      : ls_formula_reach(indices.items[i], slots).series.first;
    grid->slice[i] = CLAMP(index, 0, self->tour->buffers.items[grid->buffer].shape.items[i] - 1);
  }
}

static void fill_grid(LsArena *arena, const LsGrids *self, LsGrid *grid, gboolean is_whole) {
  find_focus(self, grid);
  choose_window(&grid->x, grid->slice[MAX(grid->x.axis, 0)], is_whole, grid->cells.x,
                grid->cells.width);
  choose_window(&grid->y, grid->slice[MAX(grid->y.axis, 0)], is_whole, grid->cells.y,
                grid->cells.height);
  choose_grain(&grid->x);
  choose_grain(&grid->y);
  LsAxisWindow windows[LS_TOUR_MAX_RANK];
  for (int i = 0; i < grid->tiler.access->indices.len; i++)
    windows[i] = i == grid->x.axis   ? grid->x.window
                 : i == grid->y.axis ? grid->y.window
                                     : (LsAxisWindow){{{grid->slice[i], grid->slice[i]}}, 1};
  grid->mosaic = ls_tiler_mosaic(arena, self->tour, grid->tiler, &self->stop, windows);
}

const LsGrids *ls_grids_new(LsArena *arena, const LsTour *tour, gint64 stop,
                            const LsGridsOptions *options_or_null) {
  LsGridsOptions options = options_or_null ? *options_or_null : (LsGridsOptions){0};
  LsGrids *self = ls_new(arena, LsGrids);
  *self = (LsGrids){.tour = tour,
                    .stop = ls_tour_stop(tour, stop),
                    .width = options.width > 0 ? options.width : DEFAULT_WIDTH};
  self->touches = ls_tour_touches(arena, tour, &self->stop);
  choose_grids(arena, self, &options);
  place_grids(arena, self, options.height);
  for (int i = 0; i < self->grids.len; i++)
    fill_grid(arena, self, &self->grids.items[i], options.is_whole);
  return self;
}

/* Finding what is where */

double ls_grid_axis_place(const LsGridAxis *axis, int part, gint64 index) {
  return round(axis->starts[part] + (double)(index - axis->window.parts[part].min) * axis->scale);
}

static gboolean find_index(const LsGridAxis *axis, double place, gint64 *element) {
  for (int i = 0; i < axis->window.n_parts; i++) {
    LsBounds part = axis->window.parts[i];
    gint64 index = part.min + (gint64)floor((place - axis->starts[i]) / axis->scale);
    if (index < part.min || index > part.max || index >= axis->extent)
      continue;
    if (axis->axis >= 0)
      element[axis->axis] = index;
    return TRUE;
  }
  return FALSE;
}

const LsGrid *ls_grids_grid_at(const LsGrids *grids, LsGraphPoint point) {
  for (int i = 0; i < grids->grids.len; i++)
    if (ls_graph_boxes_meet(grids->grids.items[i].frame, ls_graph_box_at(point)))
      return &grids->grids.items[i];
  return NULL;
}

LsGridCell ls_grids_cell_at(const LsGrids *grids, LsGraphPoint point) {
  LsGridCell cell = {.grid = ls_grids_grid_at(grids, point)};
  for (int i = 0; cell.grid && i < LS_TOUR_MAX_RANK; i++)
    cell.element[i] = cell.grid->slice[i];
  gboolean is_hit = cell.grid && find_index(&cell.grid->x, point.x, cell.element) &&
                    find_index(&cell.grid->y, point.y, cell.element);
  return is_hit ? cell : (LsGridCell){0};
}

/* By at least two pixels, where elements are smaller than that. */
static void move_along(const LsGridAxis *axis, int direction, gint64 *element) {
  if (axis->axis < 0 || direction == 0)
    return;
  gint64 index = element[axis->axis] + direction * (gint64)ceil(2 / axis->scale);
  LsBounds first = axis->window.parts[0], last = axis->window.parts[axis->window.n_parts - 1];
  if (index > first.max && index < last.min)
    index = direction > 0 ? last.min : first.max;
  element[axis->axis] = CLAMP(index, first.min, axis->extent - 1);
}

LsGridCell ls_grid_cell_moved(LsGridCell cell, int dx, int dy) {
  move_along(&cell.grid->x, dx, cell.element);
  move_along(&cell.grid->y, dy, cell.element);
  return cell;
}

gint64 ls_grid_cell_stop(LsGridCell cell) {
  gint64 found = -1;
  LS_EACH (tile, cell.grid->mosaic) {
    LsCover own = {.rank = tile.cover.rank, .touched = tile.own};
    if (ls_cover_has(&own, cell.element))
      return tile.stop;
    if (ls_cover_has(&tile.cover, cell.element))
      found = tile.stop;
  }
  return found;
}
