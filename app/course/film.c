#include "app/course/film.h"

#include "render/graph/palette.h"

#include <math.h>

#define MARGIN 10.0
#define LINE 18.0
#define TEXT_SIZE 11.5
#define LARGEST_CELL 16.0
#define SMALLEST_SHARED_CELL 8.0 /* below which a grid gets a row to itself */

/* How much of the accent colour a cell has. */
#define TINT_VISITED 0.22
#define TINT_CACHED 0.7

enum {
  MAX_SIDE = 64,
  TRAIL_LENGTH = 10,
};

/* All axes but the last count as rows. Both are 0 for a shape that is symbolic or too large. */
static void measure_grid(const LsBuffer *buffer, int *rows, int *columns) {
  *rows = *columns = 1;
  LS_EACH (extent, buffer->shape) {
    *rows *= *columns;
    *columns = extent->kind == LS_EXPR_INT && extent->value <= MAX_SIDE ? extent->value : 0;
    if (*rows > MAX_SIDE || *columns <= 0)
      *rows = *columns = 0;
  }
}

static LsBuffers choose_buffers(LsArena *arena, LsElementAccesses accesses, LsStrings names) {
  LsBuffers chosen = {0};
  if (names.len == 0)
    ls_list_push(arena, &names, "*");
  LS_EACH (pattern, names)
    LS_EACH (access, accesses)
      if (!ls_list_has(chosen, access.element.buffer) &&
          ls_buffer_matches(access.element.buffer, pattern))
        ls_list_push(arena, &chosen, access.element.buffer);
  return chosen;
}

const LsFilm *ls_film_new(const LsSpecimen *specimen, LsStrings names, LsToyCache cache,
                          const char **obstacle) {
  LsArena *arena = specimen->arena;
  LsFilm *film = ls_new(arena, LsFilm);
  film->cache = cache;
  *obstacle = ls_record_accesses(specimen, &film->accesses);
  film->buffers = choose_buffers(arena, film->accesses, names);
  for (int i = 0; i < film->accesses.len; i++)
    if (film->accesses.items[i].is_write)
      ls_list_push(arena, &film->ends, i + 1);
  if (!*obstacle && (film->buffers.len == 0 || film->ends.len == 0))
    *obstacle = "the program uses none of the buffers to show";
  LS_EACH (buffer, film->buffers) {
    int rows, columns;
    measure_grid(buffer, &rows, &columns);
    if (!*obstacle && rows == 0)
      *obstacle = ls_format(arena, "`%s` is not a grid of at most %d × %d", buffer->name, MAX_SIDE,
                            MAX_SIDE);
  }
  return *obstacle ? NULL : film;
}

/* How things stand at the end of a frame. */
typedef struct {
  LsSketch *sketch;
  const LsPalette *palette;
  LsElementAccesses past;
  int first; /* of the frame's own accesses */
  gboolean *is_miss;
  int n_misses;
  LsToyCache cache;
} Scene;

typedef struct {
  const LsBuffer *buffer;
  int rows, columns;
  double x, y, cell;
} Grid;

static LsGraphBox box_of(const Grid *grid, gint64 offset) {
  gint64 row = offset / grid->columns, column = offset % grid->columns;
  return (LsGraphBox){grid->x + (double)column * grid->cell, grid->y + (double)row * grid->cell,
                      grid->cell - 1, grid->cell - 1};
}

static guint32 tinted(const Scene *scene, double share) {
  return ls_colour_mix(scene->palette->background, scene->palette->selection, share);
}

static void draw_line(const Scene *scene, LsGraphBox box, guint32 colour, double transparency) {
  ls_sketch_add(scene->sketch, (LsStroke){LS_STROKE_LINE, box, colour, 1.4, transparency});
}

static void draw_cells(const Scene *scene, const Grid *grid) {
  int count = grid->rows * grid->columns;
  gboolean *is_visited = ls_new_array(scene->sketch->arena, gboolean, count);
  LS_EACH (access, scene->past)
    if (access.element.buffer == grid->buffer)
      is_visited[access.element.offset] = TRUE;
  guint32 untouched = ls_colour_mix(scene->palette->background, scene->palette->line, 0.1);
  for (int i = 0; i < count; i++) {
    gboolean is_cached = scene->cache.n_lines > 0 &&
                         ls_toy_cache_has(&scene->cache, (LsBufferElement){grid->buffer, i});
    guint32 colour = tinted(scene, is_cached ? TINT_CACHED : TINT_VISITED);
    ls_sketch_fill(scene->sketch, box_of(grid, i), is_cached || is_visited[i] ? colour : untouched);
  }
}

/* A line through the latest accesses, which fades with their age. */
static void draw_trail(const Scene *scene, const Grid *grid) {
  gint64 newer = -1;
  for (int i = scene->past.len - 1, age = 0; i >= 0 && age < TRAIL_LENGTH; i--) {
    LsBufferElement element = scene->past.items[i].element;
    if (element.buffer != grid->buffer || element.offset == newer)
      continue;
    LsGraphBox from = box_of(grid, element.offset), to = box_of(grid, MAX(newer, 0));
    if (newer >= 0)
      draw_line(scene,
                (LsGraphBox){from.x + from.width / 2, from.y + from.height / 2, to.x - from.x,
                             to.y - from.y},
                scene->palette->text, 0.15 + 0.75 * age++ / TRAIL_LENGTH);
    newer = element.offset;
  }
}

static void draw_access(const Scene *scene, LsGraphBox box, gboolean is_miss) {
  const LsPalette *palette = scene->palette;
  ls_sketch_fill(scene->sketch, ls_graph_box_grown(box, 1),
                 is_miss ? palette->fault : palette->text);
  if (!is_miss)
    return;
  LsGraphBox cross = ls_graph_box_grown(box, -box.width / 8);
  draw_line(scene, cross, palette->background, 0);
  draw_line(scene, (LsGraphBox){cross.x, cross.y + cross.height, cross.width, -cross.height},
            palette->background, 0);
}

static void draw_grid(const Scene *scene, const Grid *grid) {
  LsGraphBox title = {grid->x, grid->y - LINE, fmax(grid->columns * grid->cell, 4 * LINE), LINE};
  ls_sketch_text(scene->sketch, title, grid->buffer->name, TEXT_SIZE, LS_TEXT_BOLD | LS_TEXT_CODE,
                 scene->palette->text);
  draw_cells(scene, grid);
  draw_trail(scene, grid);
  /* Last first, so that a miss is not hidden by a hit on the same element. */
  for (int i = scene->past.len - 1; i >= scene->first; i--)
    if (scene->past.items[i].element.buffer == grid->buffer)
      draw_access(scene, box_of(grid, scene->past.items[i].element.offset), scene->is_miss[i]);
}

/* Side by side, or else one under the other. Returns where they end. */
static double draw_grids(const Scene *scene, LsBuffers buffers, double top) {
  Grid *grids = ls_new_array(scene->sketch->arena, Grid, buffers.len);
  int all_columns = 0;
  for (int i = 0; i < buffers.len; i++) {
    grids[i].buffer = buffers.items[i];
    measure_grid(grids[i].buffer, &grids[i].rows, &grids[i].columns);
    all_columns += grids[i].columns;
  }
  double width = scene->sketch->width, x = MARGIN, bottom = top;
  double shared_cell = floor((width - (buffers.len + 1) * MARGIN) / all_columns);
  gboolean in_a_row = shared_cell >= SMALLEST_SHARED_CELL;
  for (Grid *grid = grids; grid < grids + buffers.len; grid++) {
    double cell = in_a_row ? shared_cell : floor((width - 2 * MARGIN) / grid->columns);
    grid->cell = CLAMP(cell, 2, LARGEST_CELL);
    grid->x = x;
    grid->y = (in_a_row ? top : bottom) + LINE;
    draw_grid(scene, grid);
    x += in_a_row ? grid->columns * grid->cell + MARGIN : 0;
    bottom = fmax(bottom, grid->y + grid->rows * grid->cell);
  }
  return bottom;
}

/* Writes the words after the swatch at @box, and moves it on. */
static void name_swatch(const Scene *scene, LsGraphBox *box, const char *words) {
  LsGraphBox room = {box->x + box->width + 4, box->y, scene->sketch->width, box->height};
  box->x = room.x + 6 +
           ls_sketch_text(scene->sketch, room, words, TEXT_SIZE - 1, 0, scene->palette->quiet_text);
}

static void draw_legend(const Scene *scene, double top) {
  gboolean has_cache = scene->cache.n_lines > 0;
  LsGraphBox box = {MARGIN + 1, top, 9, 9};
  draw_access(scene, box, FALSE);
  name_swatch(scene, &box, has_cache ? "hit" : "now");
  if (has_cache) {
    draw_access(scene, box, TRUE);
    name_swatch(scene, &box, "miss");
    ls_sketch_fill(scene->sketch, box, tinted(scene, TINT_CACHED));
    name_swatch(scene, &box, "in the cache");
  }
  ls_sketch_fill(scene->sketch, box, tinted(scene, TINT_VISITED));
  name_swatch(scene, &box, "used");
}

LsSketch *ls_film_sketch(LsArena *arena, const LsFilm *film, int frame, double width,
                         gboolean dark) {
  const LsPalette *palette = ls_palette(dark);
  Scene scene = {ls_sketch_new(arena, width, 0, palette->background), palette,
                 .past = ls_list_slice(film->accesses, 0, film->ends.items[frame]),
                 .first = frame > 0 ? film->ends.items[frame - 1] : 0, .cache = film->cache};
  scene.is_miss = ls_new_array(arena, gboolean, scene.past.len);
  for (int i = 0; scene.cache.n_lines > 0 && i < scene.past.len; i++) {
    scene.is_miss[i] = ls_toy_cache_fetch(arena, &scene.cache, scene.past.items[i].element);
    scene.n_misses += scene.is_miss[i];
  }

  LsSketch *sketch = scene.sketch;
  sketch->title = ls_format(arena, "Store %d of %d", frame + 1, film->ends.len);
  if (scene.cache.n_lines > 0)
    sketch->title =
        ls_format(arena, "%s: %s so far", sketch->title, ls_misses_text(arena, scene.n_misses));
  ls_sketch_text(sketch, (LsGraphBox){MARGIN, MARGIN / 2, width - 2 * MARGIN, LINE}, sketch->title,
                 TEXT_SIZE, 0, palette->text);
  double bottom = draw_grids(&scene, film->buffers, MARGIN / 2 + LINE);
  draw_legend(&scene, bottom + MARGIN);
  sketch->height = bottom + MARGIN + LINE - 4;
  return sketch;
}
