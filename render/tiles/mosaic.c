#include "render/tiles/mosaic.h"

#include "ir/core/integer.h"

enum {
  MAX_VISITS = 16000,
  MAX_OVERHANG_RATIO = 4,
};

static gboolean is_better(LsTiler candidate, LsTiler best) {
  if (!best.access || candidate.access->is_write != best.access->is_write)
    return !best.access || candidate.access->is_write;
  return candidate.statement->n_stepped >= best.statement->n_stepped;
}

LsTiler *ls_tour_tilers(LsArena *arena, const LsTour *tour) {
  LsTiler *tilers = ls_new_array(arena, LsTiler, tour->buffers.len);
  for (int i = 0; i < tour->statements.len; i++) {
    const LsTourStatement *statement = &tour->statements.items[i];
    for (int k = 0; k < statement->accesses.len; k++) {
      LsTiler candidate = {statement, &statement->accesses.items[k]};
      if (is_better(candidate, tilers[candidate.access->buffer]))
        tilers[candidate.access->buffer] = candidate;
    }
  }
  return tilers;
}

static guint64 stepped_slots(const LsTourStatement *statement) {
  return statement->n_stepped == LS_MAX_SLOTS ? G_MAXUINT64 : (1ULL << statement->n_stepped) - 1;
}

gint64 ls_tiler_pitch(LsTiler tiler, int axis) {
  const LsFormula *index = tiler.access->indices.items[axis];
  return ls_formula_is_opaque(index) ? 0 : ls_formula_pitch(index, stepped_slots(tiler.statement));
}

gint64 ls_tiler_padded_extent(const LsTour *tour, LsTiler tiler, int axis) {
  const LsFormula *index = tiler.access->indices.items[axis];
  gint64 extent = tour->buffers.items[tiler.access->buffer].shape.items[axis];
  if (tiler.statement->guards.len == 0 || ls_formula_is_opaque(index))
    return extent;
  LsBounds slots[LS_MAX_SLOTS];
  ls_tour_slots(tiler.statement, 0, NULL, slots);
  gint64 reached = MIN(ls_formula_reach(index, slots).series.last + 1, extent * MAX_OVERHANG_RATIO);
  gint64 pitch = ls_tiler_pitch(tiler, axis);
  if (pitch > 1) /* whole tiles that only round up a core's share are left out */
    reached = MIN(reached, ls_ceil_div(extent, pitch) * pitch);
  return MAX(extent, reached);
}

/* The stretch of @axis that a tile over @bounds owns. */
static LsBounds own_stretch(LsTiler tiler, int axis, LsBounds bounds) {
  gint64 pitch = ls_tiler_pitch(tiler, axis);
  if (pitch == 0 || bounds.max - bounds.min < pitch)
    return bounds;
  gint64 first = pitch == 1 ? bounds.min : ls_ceil_div(bounds.min, pitch) * pitch;
  if (first > bounds.max - pitch + 1 && first - bounds.min > bounds.max - first)
    first = bounds.min;
  return (LsBounds){first, first + pitch - 1};
}

/* Only a solid box that slides along an axis has a halo there. A strided tile has none, nor has one
 * that wraps from row to row. */
static gboolean slides(LsTiler tiler, int axis) {
  return ls_formula_slides(tiler.access->indices.items[axis], stepped_slots(tiler.statement));
}

LsPatches ls_tiler_own_part(LsArena *arena, LsTiler tiler, const LsCover *cover) {
  LsPatches own = {0};
  LS_EACH (patch, cover->touched) {
    LsPatch part = {ls_arena_copy(arena, patch.axes, sizeof *patch.axes * MAX(cover->rank, 1))};
    gboolean is_empty = FALSE;
    for (int i = 0; i < cover->rank; i++) {
      if (part.axes[i].step == 1 && slides(tiler, i))
        part.axes[i] = ls_series_clip(part.axes[i],
                                      own_stretch(tiler, i, ls_patches_bounds(cover->touched, i)));
      is_empty |= part.axes[i].first > part.axes[i].last;
    }
    if (!is_empty)
      ls_list_push(arena, &own, part);
  }
  return own;
}

typedef struct {
  LsArena *arena;
  const LsTour *tour;
  LsTiler tiler;
  const LsAxisWindow *windows;
  LsBounds slots[LS_MAX_SLOTS];
  LsBounds origins[LS_MAX_SLOTS]; /* the same, with the loops inside a tile at their starts */
  guint64 idle;                   /* stepped slots that do not move the tile, held at 0 */
  GHashTable *by_origin;
  LsMosaic tiles;
  int visits;
} Search;

static gboolean is_on_view(const Search *self) {
  LsFormulas indices = self->tiler.access->indices;
  for (int i = 0; i < indices.len; i++) {
    LsSeries series = ls_formula_reach(indices.items[i], self->slots).series;
    gboolean meets = FALSE;
    for (int k = 0; k < self->windows[i].n_parts; k++)
      meets |= series.first <= self->windows[i].parts[k].max &&
               series.last >= self->windows[i].parts[k].min;
    if (!meets)
      return FALSE;
  }
  return TRUE;
}

static gboolean is_cut_short(const LsCover *cover) {
  for (int i = 0; i < cover->rank && cover->masked.len > 0 && cover->touched.len > 0; i++) {
    LsBounds touched = ls_patches_bounds(cover->touched, i);
    if (ls_patches_bounds(cover->masked, i).max > touched.max)
      return TRUE;
  }
  return FALSE;
}

static void add_tile(Search *self, gint64 origin, guint merged) {
  const LsTourStatement *statement = self->tiler.statement;
  gint64 firsts[LS_MAX_SLOTS], lasts[LS_MAX_SLOTS];
  for (int i = 0; i < statement->n_stepped; i++) {
    firsts[i] = self->slots[i].min;
    lasts[i] = self->idle >> i & 1 ? statement->extents.items[i] - 1
               : merged            ? firsts[i]
                                   : self->slots[i].max;
  }
  LsMosaicTile tile = {.core = ls_tour_core(self->tour, statement, firsts),
                       .stop = ls_tour_index_of(statement, firsts),
                       .merged = merged};
  if (tile.core != ls_tour_core(self->tour, statement, lasts))
    tile.core = LS_CORE_SEVERAL;
  int seen = GPOINTER_TO_INT(g_hash_table_lookup(self->by_origin, &origin));
  if (seen) {
    LsMosaicTile *same = &self->tiles.items[seen - 1];
    same->core = same->core == tile.core ? tile.core : LS_CORE_SEVERAL;
    same->stop = MIN(same->stop, tile.stop);
    return;
  }
  LS_EACH (access, statement->accesses)
    if (access.buffer == self->tiler.access->buffer &&
        access.is_write == self->tiler.access->is_write)
      ls_cover_add(self->arena, &tile.cover, self->tour, statement, &access, self->slots);
  tile.own = merged ? tile.cover.touched : ls_tiler_own_part(self->arena, self->tiler, &tile.cover);
  tile.is_tail = is_cut_short(&tile.cover);
  ls_list_push(self->arena, &self->tiles, tile);
  g_hash_table_insert(self->by_origin, ls_arena_copy(self->arena, &origin, sizeof origin),
                      GINT_TO_POINTER(self->tiles.len));
}

/* Halves the stepped loops until all the iterations that are left begin at one element, or within a
 * grain. */
static void search(Search *self) {
  if (self->visits++ > MAX_VISITS || !is_on_view(self))
    return;
  guint64 origin = 0;
  guint merged = 0;
  int slot = -1;
  for (int i = 0; i < self->tiler.access->indices.len; i++) {
    const LsFormula *index = self->tiler.access->indices.items[i];
    if (ls_formula_is_opaque(index))
      continue;
    LsFormulaReach reach = ls_formula_reach(index, self->origins);
    origin = origin * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) + (guint64)reach.series.first;
    if (reach.varying && reach.series.last - reach.series.first < self->windows[i].grain)
      merged |= 1U << i;
    else if (slot < 0)
      slot = reach.widest;
  }
  if (slot < 0) {
    add_tile(self, (gint64)origin, merged);
    return;
  }
  LsBounds range = self->slots[slot];
  gint64 middle = range.min + (range.max - range.min) / 2;
  self->slots[slot] = self->origins[slot] = (LsBounds){range.min, middle};
  search(self);
  self->slots[slot] = self->origins[slot] = (LsBounds){middle + 1, range.max};
  search(self);
  self->slots[slot] = self->origins[slot] = range;
}

LsMosaic ls_tiler_mosaic(LsArena *arena, const LsTour *tour, LsTiler tiler, const LsTourStop *stop,
                         const LsAxisWindow *windows) {
  g_autoptr(GHashTable) by_origin = g_hash_table_new(g_int64_hash, g_int64_equal);
  Search self = {
      .arena = arena, .tour = tour, .tiler = tiler, .windows = windows, .by_origin = by_origin};
  const LsTourStatement *statement = tiler.statement;
  guint64 used = 0;
  LS_EACH (index, tiler.access->indices)
    used |= ls_formula_slots(index);
  ls_tour_slots(statement, 0, NULL, self.slots);
  for (int i = 0; i < statement->n_stepped; i++) {
    if (i < tour->buffers.items[tiler.access->buffer].depth) {
      gint64 value = ls_tour_value_at(tour, stop, statement, i);
      self.slots[i] = (LsBounds){value, value};
    } else if (!(used >> i & 1)) {
      self.slots[i] = (LsBounds){0, 0};
      self.idle |= 1ULL << i;
    }
    self.origins[i] = self.slots[i];
  }
  search(&self);
  return self.tiles;
}
