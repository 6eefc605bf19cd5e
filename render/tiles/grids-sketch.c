/* Drawing the grids: first every tile in a pale tint of its core, then the current one on top. */
#include "render/tiles/grids.h"

#include "ir/text/amounts.h"
#include "render/tiles/colours.h"

#include <math.h>

#define TEXT_SIZE 12.0
#define SMALL_SIZE 10.5
#define MIN_LINED_CELL 4.0 /* smaller cells get no lines between them */
#define MIN_BORDERED_TILE 4.0
#define MIN_STRIPE_PITCH 2.0 /* a finer stride is drawn solid */
#define MIN_SPOT 3.0         /* what matters is drawn at least this large */

/* How much of its core's colour a tile has. */
#define TINT_TO_COME 0.13
#define TINT_DONE 0.3
#define TINT_BORDER 0.5
#define TINT_READ 0.62

typedef LS_LIST(LsGraphBox) Boxes;

typedef struct {
  LsArena *arena;
  LsSketch *sketch;
  const LsGrids *grids;
  const LsGridsStyle *style;
  LsTileColours colours;
  const LsPalette *palette;
  gint64 core;        /* of the current stop */
  const LsCover *lit; /* for each buffer, while a cell is pointed at */
  const char *core_noun;
  gboolean has_halo, has_tail, has_shared;
} Artist;

static const char *number_text(LsArena *arena, gint64 number) {
  return ls_format(arena, "%" G_GINT64_FORMAT, number);
}

static guint32 core_colour(const Artist *self, gint64 core) {
  return core == LS_CORE_SEVERAL ? self->colours.shared
                                 : self->colours.cores[MAX(core, 0) % LS_N_CORE_COLOURS];
}

static guint32 tint(const Artist *self, guint32 colour, double share) {
  return ls_colour_mix(self->palette->background, colour, share);
}

static void add_stroke(Artist *self, LsStrokeKind kind, LsGraphBox box, guint32 colour,
                       double weight) {
  ls_sketch_add(self->sketch,
                (LsStroke){.kind = kind, .box = box, .colour = colour, .weight = weight});
}

/* From elements to boxes */

typedef struct {
  double start, length;
} Stretch;
typedef LS_LIST(Stretch) Stretches;

static Stretches stretches_of(LsArena *arena, const LsGridAxis *axis, LsPatch patch,
                              double min_length) {
  Stretches stretches = {0};
  for (int part = 0; part < axis->window.n_parts; part++) {
    LsSeries series = axis->axis < 0 ? (LsSeries){0, 0, 1} : patch.axes[axis->axis];
    series = ls_series_clip(series, axis->window.parts[part]);
    gboolean is_striped = series.step > 1 &&
                          (double)series.step * axis->scale >= MIN_STRIPE_PITCH &&
                          (min_length > 0 || axis->scale >= 1);
    for (gint64 first = series.first, last; first <= series.last; first = last + series.step) {
      last = is_striped ? first : series.last;
      double start = ls_grid_axis_place(axis, part, first);
      double length = ls_grid_axis_place(axis, part, last + 1) - start;
      double least = is_striped ? 1 : min_length;
      if (length > 0 || least > 0)
        ls_list_push(arena, &stretches, (Stretch){start, fmax(length, least)});
    }
  }
  return stretches;
}

static Boxes boxes_of(LsArena *arena, const LsGrid *grid, LsPatches patches, double min_size) {
  Boxes boxes = {0};
  LS_EACH (patch, patches) {
    Stretches rows = stretches_of(arena, &grid->y, patch, min_size);
    Stretches columns = stretches_of(arena, &grid->x, patch, min_size);
    LS_EACH (row, rows)
      LS_EACH (column, columns)
        ls_list_push(arena, &boxes,
                     (LsGraphBox){column.start, row.start, column.length, row.length});
  }
  return boxes;
}

static Boxes boxes_of_buffer(LsArena *arena, const LsGrid *grid) {
  LsSeries axes[LS_TOUR_MAX_RANK] = {0};
  axes[MAX(grid->y.axis, 0)] = (LsSeries){0, grid->y.extent - 1, 1};
  axes[MAX(grid->x.axis, 0)] = (LsSeries){0, grid->x.extent - 1, 1};
  return boxes_of(arena, grid, LS_LIST_OF(LsPatches, {axes}), 0);
}

static void fill_boxes(Artist *self, Boxes boxes, double growth, guint32 colour) {
  LS_EACH (box, boxes)
    ls_sketch_fill(self->sketch, ls_graph_box_grown(box, growth), colour);
}

static void stroke_boxes(Artist *self, LsStrokeKind kind, Boxes boxes, guint32 colour) {
  LS_EACH (box, boxes)
    add_stroke(self, kind, box, colour, 1);
}

/* Every tile */

static double tile_tint(const Artist *self, const LsGrid *grid, const LsMosaicTile *tile) {
  gboolean is_done = grid->tiler.access->is_write && tile->stop < self->grids->stop.index;
  return is_done && !self->lit ? TINT_DONE : TINT_TO_COME;
}

static gboolean is_merged(const LsMosaicTile *tile, const LsGridAxis *axis) {
  return axis->axis >= 0 && tile->merged >> axis->axis & 1;
}

/* A box keeps its top and left edges as a border. The boxes of an irregular tile get one border
 * around them all. */
static void draw_tile(Artist *self, const LsGrid *grid, const LsMosaicTile *tile) {
  Boxes boxes = boxes_of(self->arena, grid, tile->own, 0);
  guint32 colour = core_colour(self, tile->core);
  guint32 border = tint(self, colour, TINT_BORDER);
  guint32 fill = tint(self, colour, tile_tint(self, grid, tile));
  if (tile->own.len > 1 && !tile->merged) {
    fill_boxes(self, boxes, 1, border);
    fill_boxes(self, boxes, 0, fill);
    return;
  }
  LS_EACH (box, boxes) {
    double left = box.width >= MIN_BORDERED_TILE && !is_merged(tile, &grid->x);
    double top = box.height >= MIN_BORDERED_TILE && !is_merged(tile, &grid->y);
    if (left + top > 0)
      ls_sketch_fill(self->sketch, box, border);
    ls_sketch_fill(self->sketch,
                   (LsGraphBox){box.x + left, box.y + top, box.width - left, box.height - top},
                   fill);
  }
}

static void draw_mosaic(Artist *self, const LsGrid *grid, Boxes buffer) {
  LS_EACH (tile, grid->mosaic) {
    if (!tile.is_tail)
      continue;
    Boxes overhang = boxes_of(self->arena, grid, tile.cover.masked, 0);
    stroke_boxes(self, LS_STROKE_HATCH, overhang, tint(self, self->palette->line, 0.6));
    stroke_boxes(self, LS_STROKE_DASHES, overhang, tint(self, self->palette->line, 0.6));
    self->has_tail = TRUE;
  }
  fill_boxes(self, buffer, 0, self->colours.untouched);
  LS_EACH (tile, grid->mosaic) {
    draw_tile(self, grid, &tile);
    self->has_shared |= tile.core == LS_CORE_SEVERAL;
  }
  LS_EACH (tile, grid->mosaic)
    if (tile.is_tail)
      stroke_boxes(self, LS_STROKE_HATCH, boxes_of(self->arena, grid, tile.own, 0),
                   tint(self, core_colour(self, tile.core), TINT_BORDER));
}

static void draw_cell_lines(Artist *self, const LsGrid *grid, const LsGridAxis *axis,
                            Boxes within) {
  if (axis->scale < MIN_LINED_CELL || axis->axis < 0)
    return;
  gboolean is_across = axis == &grid->x;
  for (int part = 0; part < axis->window.n_parts; part++) {
    LsBounds shown = axis->window.parts[part];
    for (gint64 i = shown.min + 1; i <= shown.max; i++) {
      double place = ls_grid_axis_place(axis, part, i);
      LS_EACH (box, within) {
        double start = is_across ? box.x : box.y, length = is_across ? box.width : box.height;
        if (place <= start || place >= start + length || (axis->pitch && i % axis->pitch == 0))
          continue;
        LsGraphBox line = is_across ? (LsGraphBox){place, box.y, 1, box.height}
                                    : (LsGraphBox){box.x, place, box.width, 1};
        ls_sketch_add(
            self->sketch,
            (LsStroke){.box = line, .colour = self->palette->background, .transparency = 0.62});
      }
    }
  }
}

static void line_cells(Artist *self, const LsGrid *grid, Boxes within) {
  draw_cell_lines(self, grid, &grid->x, within);
  draw_cell_lines(self, grid, &grid->y, within);
}

static gboolean meets_any(LsGraphBox box, Boxes others) {
  LS_EACH (other, others)
    if (ls_graph_boxes_meet(ls_graph_box_grown(box, -0.5), other))
      return TRUE;
  return FALSE;
}

/* A tile that has room shows the number of its core. Among smaller ones, the first of each core
 * does, unless that would run into another number. */
static void draw_core_numbers(Artist *self, const LsGrid *grid, Boxes taken) {
  g_autoptr(GHashTable) named = g_hash_table_new(g_int64_hash, g_int64_equal);
  for (int i = 0; i < grid->mosaic.len; i++) {
    LsMosaicTile *tile = &grid->mosaic.items[i];
    Boxes boxes = tile->core >= 0 ? boxes_of(self->arena, grid, tile->own, 0) : (Boxes){0};
    if (boxes.len == 0)
      continue;
    LsGraphBox box = boxes.items[0];
    const char *number = number_text(self->arena, tile->core);
    double width = ls_sketch_text_width(number, LS_GRIDS_TICK_SIZE, 0) + 2,
           height = LS_GRIDS_TICK_SIZE + 1;
    gboolean fits = !tile->merged && box.width >= width + 2 && box.height >= height + 2;
    LsGraphBox label = {box.x + fmax(box.width - width + 1, 2) / 2,
                        box.y + fmax(box.height - height + 1, 2) / 2, width, height};
    gboolean sticks_out = label.x + width > grid->cells.x + grid->cells.width ||
                          label.y + height > grid->cells.y + grid->cells.height;
    if ((!fits && (sticks_out || g_hash_table_contains(named, &tile->core))) ||
        meets_any(label, taken))
      continue;
    guint32 colour = core_colour(self, tile->core);
    if (!fits) {
      ls_sketch_fill(self->sketch, label, tint(self, colour, tile_tint(self, grid, tile)));
      ls_list_push(self->arena, &taken, label);
    }
    g_hash_table_add(named, &tile->core);
    ls_sketch_text(self->sketch, label, number, LS_GRIDS_TICK_SIZE, LS_TEXT_CENTRED,
                   ls_colour_mix(colour, self->palette->text, 0.45));
  }
}

/* The current tile */

static gint64 element_count(LsPatches patches, int rank) {
  double count = 1;
  for (int i = 0; i < rank; i++) {
    LsBounds bounds = ls_patches_bounds(patches, i);
    count *= (double)(bounds.max - bounds.min + 1);
  }
  return (gint64)fmin(count, 1e18);
}

/* The access by which the stop touches @buffer, as a write if it can. */
static LsTiler tiler_at_stop(const Artist *self, int buffer, gboolean is_write) {
  LsTiler found = {0};
  for (int i = self->grids->stop.first; i < self->grids->stop.end; i++) {
    const LsTourStatement *statement = &self->grids->tour->statements.items[i];
    for (int k = 0; k < statement->accesses.len; k++) {
      const LsTourAccess *access = &statement->accesses.items[k];
      if (access->buffer == buffer && access->is_write == is_write)
        found = (LsTiler){statement, access};
    }
  }
  return found;
}

/* Returns the boxes that it covers. */
static Boxes draw_touch(Artist *self, const LsGrid *grid, const LsCover *cover, gboolean is_write) {
  if (cover->touched.len == 0)
    return (Boxes){0};
  LsPatches own =
      ls_tiler_own_part(self->arena, tiler_at_stop(self, grid->buffer, is_write), cover);
  Boxes all = boxes_of(self->arena, grid, cover->touched, MIN_SPOT);
  Boxes inner = boxes_of(self->arena, grid, own, MIN_SPOT);
  if (own.len > 0 && element_count(own, cover->rank) < element_count(cover->touched, cover->rank)) {
    self->has_halo = TRUE;
    LS_EACH (box, all)
      add_stroke(self, LS_STROKE_DASHES, ls_graph_box_grown(box, 1), self->colours.halo_line, 1);
    fill_boxes(self, all, 0, self->colours.halo);
    line_cells(self, grid, all);
  }
  guint32 colour = core_colour(self, self->core);
  gboolean is_striped = inner.len > 4 * own.len;
  if (!is_striped)
    fill_boxes(self, inner, is_write ? 2 : 1, self->palette->text);
  fill_boxes(self, inner, 0, is_write || is_striped ? colour : tint(self, colour, TINT_READ));
  line_cells(self, grid, inner);
  return all;
}

static Boxes draw_lit(Artist *self, const LsGrid *grid) {
  Boxes boxes = boxes_of(self->arena, grid, self->lit[grid->buffer].touched, MIN_SPOT);
  fill_boxes(self, boxes, grid == self->style->pointed.grid ? 2 : 1, self->palette->text);
  fill_boxes(self, boxes, 0, self->colours.lit);
  line_cells(self, grid, boxes);
  return boxes;
}

/* Words */

static const char *cover_words(LsArena *arena, const char *verb, const LsCover *cover) {
  const char *hedge = cover->is_loose || cover->touched.len > 1 ? "in " : "";
  return ls_format(arena, "%s %s%s", verb, hedge, ls_cover_text(arena, cover));
}

/* NULL if the buffer is left alone. */
static const char *caption_of(const Artist *self, const LsGrid *grid) {
  if (self->lit) {
    const LsGrid *pointed = self->style->pointed.grid;
    gboolean is_backward = self->grids->tour->buffers.items[pointed->buffer].is_written;
    const LsCover *lit = &self->lit[grid->buffer];
    return lit->touched.len ? cover_words(self->arena,
                                          grid == pointed ? "at"
                                          : is_backward   ? "needs"
                                                          : "feeds",
                                          lit)
                            : NULL;
  }
  const LsTouched *touch = &self->grids->touches[grid->buffer];
  if (touch->writes.touched.len)
    return cover_words(self->arena, "writes", &touch->writes);
  return touch->reads.touched.len ? cover_words(self->arena, "reads", &touch->reads) : NULL;
}

/* With the slice on view, if there are more than two axes: `X[3, :, :]`. */
static const char *name_of(const Artist *self, const LsGrid *grid) {
  const LsTourBuffer *entry = &self->grids->tour->buffers.items[grid->buffer];
  if (entry->shape.len <= 2)
    return entry->buffer->name;
  LsStrings indices = {0};
  for (int i = 0; i < entry->shape.len; i++)
    ls_list_push(self->arena, &indices,
                 i == grid->x.axis || i == grid->y.axis ? ":"
                                                        : number_text(self->arena, grid->slice[i]));
  return ls_format(self->arena, "%s[%s]", entry->buffer->name,
                   ls_strings_join(self->arena, indices, ","));
}

static const char *shape_of(const Artist *self, const LsGrid *grid) {
  const LsTourBuffer *entry = &self->grids->tour->buffers.items[grid->buffer];
  LsStrings extents = {0};
  for (int i = 0; i < entry->shape.len; i++) {
    const LsExpr *extent = entry->buffer->shape.items[i];
    ls_list_push(self->arena, &extents,
                 extent->kind == LS_EXPR_VAR ? extent->name
                                             : number_text(self->arena, entry->shape.items[i]));
  }
  const char *shape = extents.len ? ls_strings_join(self->arena, extents, "×") : "scalar";
  const char *scope = entry->buffer->scope;
  return g_str_equal(scope, "global") ? shape : ls_format(self->arena, "%s %s", shape, scope);
}

static void draw_words(Artist *self, const LsGrid *grid) {
  double right = grid->frame.x + grid->frame.width + LS_GRIDS_MARGIN;
  LsGraphBox line = {grid->cells.x, grid->frame.y, right - grid->cells.x, LS_GRIDS_LINE};
  double used = 6 + ls_sketch_text(self->sketch, line, name_of(self, grid), TEXT_SIZE,
                                   LS_TEXT_BOLD | LS_TEXT_CODE, self->palette->text);
  ls_sketch_text(self->sketch, (LsGraphBox){line.x + used, line.y, line.width - used, line.height},
                 shape_of(self, grid), SMALL_SIZE, 0, self->palette->quiet_text);
  const char *caption = caption_of(self, grid);
  if (!caption)
    return;
  line.y = grid->frame.y + grid->frame.height - LS_GRIDS_LINE;
  if (ls_sketch_text_width(caption, SMALL_SIZE, 0) > line.width)
    line = (LsGraphBox){grid->frame.x, line.y, right - grid->frame.x, line.height};
  ls_sketch_text(self->sketch, line, caption, SMALL_SIZE, 0, self->palette->text);
}

/* Numbers stand at the starts of tiles, as many as there is room for. */
static void draw_ticks(Artist *self, const LsGrid *grid, const LsGridAxis *axis) {
  gboolean is_across = axis == &grid->x;
  double widest =
      ls_sketch_text_width(number_text(self->arena, axis->extent), LS_GRIDS_TICK_SIZE, 0);
  double room = is_across ? widest + 10 : LS_GRIDS_TICK_SIZE + 8;
  gint64 step = MAX(axis->pitch, 1);
  while ((double)step * axis->scale < room)
    step *= 2;
  for (int part = 0; axis->axis >= 0 && part < axis->window.n_parts; part++) {
    LsBounds shown = axis->window.parts[part];
    double limit = part + 1 < axis->window.n_parts ? axis->starts[part + 1] - room + 6 : INFINITY;
    for (gint64 i = shown.min; i <= shown.max && i < axis->extent; i += step) {
      double place = ls_grid_axis_place(axis, part, i);
      LsGraphBox box =
          is_across
              ? (LsGraphBox){place, grid->cells.y - LS_GRIDS_TICKS - 1, widest, LS_GRIDS_TICKS}
              : (LsGraphBox){grid->cells.x - widest - 4, place, widest, LS_GRIDS_TICK_SIZE};
      if (place <= limit)
        ls_sketch_text(self->sketch, box, number_text(self->arena, i), LS_GRIDS_TICK_SIZE,
                       is_across ? 0 : LS_TEXT_RIGHT, self->palette->quiet_text);
    }
  }
}

/* Three dots, where a part of the axis is left out. */
static void draw_gap(Artist *self, const LsGrid *grid, const LsGridAxis *axis) {
  if (axis->window.n_parts == 1 && axis->window.parts[0].min == 0)
    return;
  double start = round(axis->starts[axis->window.n_parts - 1]) - LS_GRIDS_GAP;
  LsGraphBox cells = grid->cells;
  for (int i = 0; i < 3; i++) {
    double along = start + 2.5 + 3 * i;
    LsGraphBox dot = axis == &grid->x ? (LsGraphBox){along, cells.y + cells.height / 2, 2, 2}
                                      : (LsGraphBox){cells.x + cells.width / 2, along, 2, 2};
    add_stroke(self, LS_STROKE_CIRCLE, dot, self->palette->quiet_text, 0);
  }
}

static gboolean is_selected(const Artist *self, const LsGrid *grid) {
  const LsTour *tour = self->grids->tour;
  LS_EACH (id, self->style->selected) {
    if (id == tour->buffers.items[grid->buffer].buffer->id)
      return TRUE;
    LS_EACH (statement, tour->statements)
      LS_EACH (access, statement.accesses)
        if (statement.block->id == id && access.is_write && access.buffer == grid->buffer)
          return TRUE;
  }
  return FALSE;
}

static void draw_grid(Artist *self, const LsGrid *grid) {
  if (is_selected(self, grid)) {
    LsGraphBox ring = ls_graph_box_grown(grid->frame, 4);
    ring.width += 4;
    ls_sketch_fill(self->sketch, ring, tint(self, self->palette->selection, 0.07));
    add_stroke(self, LS_STROKE_OUTLINE, ring, self->palette->selection, 2);
  }
  Boxes buffer = boxes_of_buffer(self->arena, grid);
  draw_mosaic(self, grid, buffer);
  line_cells(self, grid, buffer);
  LS_EACH (box, buffer)
    add_stroke(self, LS_STROKE_OUTLINE, (LsGraphBox){box.x, box.y, box.width + 1, box.height + 1},
               self->palette->line, 1);

  const LsTouched *touch = &self->grids->touches[grid->buffer];
  Boxes covered = self->lit ? draw_lit(self, grid) : draw_touch(self, grid, &touch->reads, FALSE);
  if (!self->lit)
    ls_list_extend(self->arena, &covered, draw_touch(self, grid, &touch->writes, TRUE));
  draw_core_numbers(self, grid, covered);
  draw_ticks(self, grid, &grid->x);
  draw_ticks(self, grid, &grid->y);
  draw_gap(self, grid, &grid->x);
  draw_gap(self, grid, &grid->y);
  draw_words(self, grid);
}

/* The heading and the legend */

const char *ls_tour_stop_text(LsArena *arena, const LsTour *tour, const LsTourStop *stop) {
  const LsTourStatement *statement = ls_tour_main_statement(tour, stop);
  LsStrings parts = {0};
  for (int i = 0; i < stop->n_stepped; i++)
    ls_list_push(arena, &parts,
                 ls_format(arena, "%s = %" G_GINT64_FORMAT,
                           ls_stmt_name(statement->loops.items[i]->stmt), stop->values[i]));
  if (parts.len == 0)
    ls_list_push(arena, &parts, ls_format(arena, "all of %s", ls_stmt_name(statement->block)));
  if (ls_tour_core_noun(statement))
    ls_list_push(arena, &parts,
                 ls_format(arena, "on %s %" G_GINT64_FORMAT, ls_tour_core_noun(statement),
                           ls_tour_core(tour, statement, stop->values)));
  return ls_format(arena, "Tile %" G_GINT64_FORMAT " of %" G_GINT64_FORMAT ": %s", stop->index + 1,
                   tour->n_stops, ls_strings_join(arena, parts, ", "));
}

static const char *heading_of(const Artist *self) {
  const LsTour *tour = self->grids->tour;
  if (!self->lit)
    return ls_tour_stop_text(self->arena, tour, &self->grids->stop);
  const LsTourBuffer *entry = &tour->buffers.items[self->style->pointed.grid->buffer];
  LsStrings indices = {0};
  for (int i = 0; i < entry->shape.len; i++)
    ls_list_push(self->arena, &indices, number_text(self->arena, self->style->pointed.element[i]));
  return ls_format(self->arena,
                   entry->is_written ? "What %s[%s] is computed from"
                                     : "What is computed from %s[%s]",
                   entry->buffer->name, ls_strings_join(self->arena, indices, ", "));
}

static void draw_heading(Artist *self) {
  LsStrings notes = {0};
  LS_EACH (size, self->grids->tour->sizes)
    ls_list_push(self->arena, &notes,
                 ls_format(self->arena, "%s = %" G_GINT64_FORMAT, size.name, size.value));
  if (self->grids->n_left_out)
    ls_list_push(self->arena, &notes,
                 ls_format(self->arena, "%s not shown",
                           ls_counted(self->arena, self->grids->n_left_out, "buffer")));
  LsGraphBox line = {LS_GRIDS_MARGIN, 6, self->grids->width - 2 * LS_GRIDS_MARGIN, LS_GRIDS_LINE};
  double used = LS_GRIDS_MARGIN + ls_sketch_text(self->sketch, line, self->sketch->title, TEXT_SIZE,
                                                 0, self->palette->text);
  if (notes.len)
    ls_sketch_text(self->sketch,
                   (LsGraphBox){line.x + used, line.y, line.width - used, line.height},
                   ls_strings_join(self->arena, notes, ", "), SMALL_SIZE, LS_TEXT_RIGHT,
                   self->palette->quiet_text);
}

/* Writes @words at the start of @line, and takes that off it. Returns the box for their sample. */
static LsGraphBox add_key(Artist *self, LsGraphBox *line, const char *words) {
  static const double side = 11, spacing = 14;
  LsGraphBox sample = {line->x, line->y + 4, side, side};
  double width = ls_sketch_text_width(words, SMALL_SIZE, 0);
  if (side + 5 + width > line->width)
    return (LsGraphBox){-2 * side, 0, side, side};
  ls_sketch_text(self->sketch, (LsGraphBox){line->x + side + 5, line->y, width, line->height},
                 words, SMALL_SIZE, 0, self->palette->quiet_text);
  line->x += side + 5 + width + spacing;
  line->width -= side + 5 + width + spacing;
  return sample;
}

static void add_bordered_key(Artist *self, LsGraphBox *line, const char *words, guint32 fill,
                             guint32 border, double weight) {
  LsGraphBox sample = add_key(self, line, words);
  ls_sketch_fill(self->sketch, sample, fill);
  add_stroke(self, LS_STROKE_OUTLINE, sample, border, weight);
}

static void draw_legend(Artist *self) {
  LsGraphBox line = {LS_GRIDS_MARGIN, self->grids->height - LS_GRIDS_LINE - 4,
                     self->grids->width - 2 * LS_GRIDS_MARGIN, LS_GRIDS_LINE};
  guint32 colour = core_colour(self, self->core), ink = self->palette->text;
  if (self->lit) {
    add_bordered_key(self, &line, "pointed at", self->colours.lit, ink, 2);
    add_bordered_key(self, &line, "linked to it", self->colours.lit, ink, 1);
  } else {
    add_bordered_key(self, &line, "written", colour, ink, 2);
    add_bordered_key(self, &line, "read", tint(self, colour, TINT_READ), ink, 1);
  }
  if (self->has_halo) {
    LsGraphBox sample = add_key(self, &line, "halo");
    ls_sketch_fill(self->sketch, sample, self->colours.halo);
    add_stroke(self, LS_STROKE_DASHES, sample, self->colours.halo_line, 1);
  }
  if (self->has_tail) {
    LsGraphBox sample = add_key(self, &line, "tail");
    add_stroke(self, LS_STROKE_HATCH, sample, self->palette->line, 1);
    add_stroke(self, LS_STROKE_OUTLINE, sample, self->palette->line, 1);
  }
  if (!self->lit)
    add_bordered_key(self, &line, "done", tint(self, colour, TINT_DONE),
                     tint(self, colour, TINT_BORDER), 1);
  if (self->core_noun) {
    LsGraphBox sample = add_key(self, &line, self->core_noun);
    ls_sketch_fill(self->sketch, sample, tint(self, core_colour(self, 1), TINT_DONE));
    ls_sketch_text(self->sketch, sample, "1", LS_GRIDS_TICK_SIZE, LS_TEXT_CENTRED, ink);
  }
  if (self->has_shared)
    add_bordered_key(self, &line, ls_format(self->arena, "several %ss", self->core_noun),
                     tint(self, self->colours.shared, TINT_TO_COME),
                     tint(self, self->colours.shared, TINT_BORDER), 1);
  const char *hint = self->style->hint;
  if (hint && ls_sketch_text_width(hint, SMALL_SIZE, 0) <= line.width)
    ls_sketch_text(self->sketch, line, hint, SMALL_SIZE, LS_TEXT_RIGHT, self->palette->quiet_text);
}

LsSketch *ls_grids_sketch(LsArena *arena, const LsGrids *grids, const LsGridsStyle *style_or_null) {
  LsGridsStyle style = style_or_null ? *style_or_null : (LsGridsStyle){0};
  const LsTour *tour = grids->tour;
  Artist self = {
      .arena = arena,
      .grids = grids,
      .style = &style,
      .colours = ls_tile_colours(style.dark),
      .palette = ls_palette(style.dark),
      .core = ls_tour_core(tour, &tour->statements.items[grids->stop.first], grids->stop.values),
  };
  if (style.pointed.grid)
    self.lit =
        ls_tour_trace(arena, tour, &grids->stop, style.pointed.grid->buffer, style.pointed.element);
  self.sketch = ls_sketch_new(arena, grids->width, grids->height, self.palette->background);
  self.sketch->title = heading_of(&self);
  for (int i = 0; i < grids->grids.len; i++) {
    const char *noun = ls_tour_core_noun(grids->grids.items[i].tiler.statement);
    self.core_noun = noun ? noun : self.core_noun;
    draw_grid(&self, &grids->grids.items[i]);
  }
  draw_heading(&self);
  draw_legend(&self);
  return self.sketch;
}
