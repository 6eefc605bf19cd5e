#include "render/tiles/cover.h"

#include "ir/core/integer.h"

#include <string.h>

enum {
  MAX_HALVINGS = 160,         /* for one access */
  MAX_TRACE_HALVINGS = 20000, /* for a whole trace */
};

/* Patches */

static gboolean series_holds(LsSeries outer, LsSeries inner) {
  return outer.first <= inner.first && inner.last <= outer.last &&
         (inner.first - outer.first) % outer.step == 0 &&
         (inner.first == inner.last || inner.step % outer.step == 0);
}

static gboolean patch_holds(const LsSeries *outer, const LsSeries *inner, int rank) {
  for (int i = 0; i < rank; i++)
    if (!series_holds(outer[i], inner[i]))
      return FALSE;
  return TRUE;
}

/* Grows @patch to take in @other, if the two make one box. */
static gboolean absorb(LsSeries *patch, const LsSeries *other, int rank) {
  if (patch_holds(patch, other, rank))
    return TRUE;
  if (patch_holds(other, patch, rank)) {
    memcpy(patch, other, sizeof *patch * rank);
    return TRUE;
  }
  int axis = -1;
  for (int i = 0; i < rank; i++) {
    if (memcmp(&patch[i], &other[i], sizeof *patch) == 0)
      continue;
    if (axis >= 0)
      return FALSE;
    axis = i;
  }
  LsSeries a = patch[axis], b = other[axis];
  if (a.step != b.step || (a.first - b.first) % a.step != 0 ||
      MAX(a.first, b.first) > MIN(a.last, b.last) + a.step)
    return FALSE;
  patch[axis] = (LsSeries){MIN(a.first, b.first), MAX(a.last, b.last), a.step};
  return TRUE;
}

static void add_patch(LsArena *arena, LsPatches *patches, const LsSeries *axes, int rank) {
  LsPatch patch = {ls_arena_copy(arena, axes, sizeof *axes * MAX(rank, 1))};
  for (int i = patches->len - 1; i >= 0; i--) {
    if (!absorb(patch.axes, patches->items[i].axes, rank))
      continue;
    patches->items[i] = patches->items[--patches->len];
    i = patches->len; /* having grown, it may fit one that was passed over */
  }
  ls_list_push(arena, patches, patch);
}

LsBounds ls_patches_bounds(LsPatches patches, int axis) {
  LsBounds bounds = {LS_NO_MAX, LS_NO_MIN};
  LS_EACH (patch, patches)
    bounds =
        (LsBounds){MIN(bounds.min, patch.axes[axis].first), MAX(bounds.max, patch.axes[axis].last)};
  return bounds;
}

gboolean ls_cover_has(const LsCover *cover, const gint64 *element) {
  LsSeries point[LS_TOUR_MAX_RANK];
  for (int i = 0; i < cover->rank; i++)
    point[i] = (LsSeries){element[i], element[i], 1};
  LS_EACH (patch, cover->touched)
    if (patch_holds(patch.axes, point, cover->rank))
      return TRUE;
  return FALSE;
}

const char *ls_cover_text(LsArena *arena, const LsCover *cover) {
  LsStrings slices = {0};
  for (int i = 0; i < cover->rank; i++) {
    LsBounds bounds = ls_patches_bounds(cover->touched, i);
    gint64 step = cover->touched.len == 1 ? cover->touched.items[0].axes[i].step : 1;
    const char *slice = ls_format(arena, "%" G_GINT64_FORMAT, bounds.min);
    if (bounds.max > bounds.min)
      slice = ls_format(arena, "%s:%" G_GINT64_FORMAT, slice, bounds.max + 1);
    if (step > 1)
      slice = ls_format(arena, "%s:%" G_GINT64_FORMAT, slice, step);
    ls_list_push(arena, &slices, slice);
  }
  return ls_format(arena, "[%s]", slices.len ? ls_strings_join(arena, slices, ", ") : "()");
}

/* One access */

typedef struct {
  LsArena *arena;
  LsCover *cover;
  const LsTourBuffer *buffer;
  const LsTourStatement *statement;
  const LsTourAccess *access;
  LsBounds slots[LS_MAX_SLOTS];
} Sweep;

/* FALSE if one of @conditions fails throughout. If one is in doubt, sets @doubt to a slot to halve.
 * A condition on data is taken to hold. */
static gboolean may_hold(LsFormulas conditions, const LsBounds *slots, int *doubt) {
  LS_EACH (condition, conditions) {
    LsFormulaReach reach = ls_formula_reach(condition, slots);
    if (reach.series.first == 0 && reach.series.last == 0)
      return FALSE;
    if (reach.series.first <= 0 && !ls_formula_is_opaque(condition) && *doubt < 0)
      *doubt = reach.widest;
  }
  return TRUE;
}

/* Axes that share a loop, as those of a fused one do, are taken to fill their box if it has as many
 * elements as there are iterations, and the first and the last of those are at opposite corners. */
static gboolean fills_box(const Sweep *self, const LsSeries *axes, guint64 varying) {
  LsBounds firsts[LS_MAX_SLOTS], lasts[LS_MAX_SLOTS];
  double iterations = 1, elements = 1;
  for (int slot = 0; slot < self->statement->extents.len; slot++) {
    LsBounds range = self->slots[slot];
    firsts[slot] = (LsBounds){range.min, range.min};
    lasts[slot] = (LsBounds){range.max, range.max};
    iterations *= varying >> slot & 1 ? (double)(range.max - range.min + 1) : 1;
  }
  LsFormulas indices = self->access->indices;
  for (int i = 0; i < indices.len; i++)
    elements *= (double)ls_series_count(axes[i]);
  for (int i = 0; i < indices.len && iterations == elements; i++) {
    gint64 from = ls_formula_reach(indices.items[i], firsts).series.first;
    gint64 to = ls_formula_reach(indices.items[i], lasts).series.first;
    if (ABS(to - from) != axes[i].last - axes[i].first)
      return FALSE;
  }
  return iterations == elements;
}

/* Sets @axes to the box around what is touched. Returns the first axis that keeps that from being
 * exact, and sets @doubt to its widest slot; or returns -1. */
static int find_box(Sweep *self, LsSeries *axes, int *doubt) {
  LsFormulas indices = self->access->indices;
  LsFormulaReach reaches[LS_TOUR_MAX_RANK];
  guint64 varying = 0, shared = 0;
  gboolean is_exact = TRUE;
  for (int i = 0; i < indices.len; i++) {
    reaches[i] = ls_formula_reach(indices.items[i], self->slots);
    axes[i] = reaches[i].series;
    if (ls_formula_is_opaque(indices.items[i])) {
      self->cover->is_loose = TRUE;
      reaches[i] = (LsFormulaReach){.is_exact = TRUE};
    }
    shared |= varying & reaches[i].varying;
    varying |= reaches[i].varying;
    is_exact &= reaches[i].is_exact;
  }
  if (is_exact && (!shared || fills_box(self, axes, varying)))
    return -1;
  for (int i = 0; i < indices.len; i++) {
    if (reaches[i].varying && (!reaches[i].is_exact || reaches[i].varying & shared)) {
      *doubt = reaches[i].widest;
      return i;
    }
  }
  return -1;
}

static gint64 least_at(Sweep *self, const LsFormula *index, int slot, gint64 value) {
  self->slots[slot] = (LsBounds){value, value};
  return ls_formula_reach(index, self->slots).series.first;
}

/* Where the second half of @slot should begin: near the middle, at a value where @index changes.
 * So a fused loop falls apart into whole rows. */
static gint64 find_seam(Sweep *self, const LsFormula *index, int slot) {
  LsBounds range = self->slots[slot];
  gint64 middle = range.min + (range.max - range.min + 1) / 2;
  gint64 there = least_at(self, index, slot, middle);
  gboolean looks_down = least_at(self, index, slot, range.min) != there;
  gint64 low = looks_down ? range.min : middle, high = looks_down ? middle : range.max;
  if (!looks_down && least_at(self, index, slot, range.max) == there)
    low = (high = middle) - 1;
  while (high - low > 1) {
    gint64 probe = low + (high - low) / 2;
    if ((least_at(self, index, slot, probe) == there) == looks_down)
      high = probe;
    else
      low = probe;
  }
  self->slots[slot] = range;
  return high;
}

static void keep_box(Sweep *self, LsSeries *axes, gboolean is_masked) {
  LsCover *cover = self->cover;
  for (int i = 0; i < cover->rank; i++) {
    gboolean may_overhang = is_masked && !ls_formula_is_opaque(self->access->indices.items[i]);
    gint64 extent = self->buffer->shape.items[i];
    axes[i] = ls_series_clip(axes[i], (LsBounds){0, may_overhang ? LS_NO_MAX : extent - 1});
    if (axes[i].first > axes[i].last)
      return;
    if (axes[i].first == axes[i].last)
      axes[i].step = 1;
  }
  add_patch(self->arena, is_masked ? &cover->masked : &cover->touched, axes, cover->rank);
}

/* Returns how many of the @halvings that it may make are left. */
static int sweep(Sweep *self, int halvings) {
  int slot = -1, guard_slot = -1;
  if (!may_hold(self->access->conditions, self->slots, &slot))
    return halvings;
  gboolean is_masked = !may_hold(self->statement->guards, self->slots, &guard_slot);
  slot = is_masked || guard_slot < 0 ? slot : guard_slot;

  LsSeries axes[LS_TOUR_MAX_RANK] = {0};
  int index_slot = -1, axis = find_box(self, axes, &index_slot);
  if ((slot < 0 && index_slot < 0) || halvings == 0) {
    self->cover->is_loose |= !is_masked && (slot >= 0 || index_slot >= 0);
    keep_box(self, axes, is_masked);
    return halvings;
  }
  gboolean is_for_index = slot < 0;
  slot = is_for_index ? index_slot : slot;
  LsBounds range = self->slots[slot];
  gint64 seam = is_for_index ? find_seam(self, self->access->indices.items[axis], slot)
                             : range.min + (range.max - range.min + 1) / 2;
  int kept_back = (halvings - 1) / 4; /* so that the second half is not left with none */
  self->slots[slot] = (LsBounds){range.min, seam - 1};
  halvings = sweep(self, halvings - 1 - kept_back) + kept_back;
  self->slots[slot] = (LsBounds){seam, range.max};
  halvings = sweep(self, halvings);
  self->slots[slot] = range;
  return halvings;
}

void ls_cover_add(LsArena *arena, LsCover *cover, const LsTour *tour,
                  const LsTourStatement *statement, const LsTourAccess *access,
                  const LsBounds *slots) {
  Sweep self;
  self.arena = arena;
  self.cover = cover;
  self.buffer = &tour->buffers.items[access->buffer];
  self.statement = statement;
  self.access = access;
  memcpy(self.slots, slots, sizeof *slots * statement->extents.len);
  cover->rank = access->indices.len;
  sweep(&self, MAX_HALVINGS);
}

LsTouched *ls_tour_touches(LsArena *arena, const LsTour *tour, const LsTourStop *stop) {
  LsTouched *touches = ls_new_array(arena, LsTouched, tour->buffers.len);
  for (int i = stop->first; i < stop->end; i++) {
    const LsTourStatement *statement = &tour->statements.items[i];
    LsBounds slots[LS_MAX_SLOTS];
    ls_tour_slots(statement, stop->n_stepped, stop->values, slots);
    LS_EACH (access, statement->accesses) {
      LsTouched *touch = &touches[access.buffer];
      ls_cover_add(arena, access.is_write ? &touch->writes : &touch->reads, tour, statement,
                   &access, slots);
    }
  }
  return touches;
}

/* Tracing an element */

typedef struct {
  LsArena *arena;
  const LsTour *tour;
  LsCover *lit;
  /* For each buffer, the iterations of the loops around its allocation in which it is lit. */
  LsBounds (*lifetimes)[LS_MAX_SLOTS];
  int halvings;

  const LsTourStatement *statement;
  const LsTourAccess *from;
  LsPatch target;
  LsBounds slots[LS_MAX_SLOTS];
} Tracer;

static void light_other_side(Tracer *self) {
  LS_EACH (access, self->statement->accesses) {
    if (access.is_write == self->from->is_write)
      continue;
    LsCover *lit = &self->lit[access.buffer];
    LsBounds *lifetime = self->lifetimes[access.buffer];
    int depth = MIN(self->tour->buffers.items[access.buffer].depth, self->statement->loops.len);
    for (int i = 0; i < depth; i++)
      lifetime[i] = lit->touched.len == 0 ? self->slots[i]
                                          : (LsBounds){MIN(lifetime[i].min, self->slots[i].min),
                                                       MAX(lifetime[i].max, self->slots[i].max)};
    ls_cover_add(self->arena, lit, self->tour, self->statement, &access, self->slots);
    lit->is_loose |= self->halvings <= 0 || self->lit[self->from->buffer].is_loose;
  }
}

/* Narrows the slots down to the iterations that touch the target. */
static void find_iterations(Tracer *self) {
  int slot = -1, guard_slot = -1;
  if (!may_hold(self->statement->guards, self->slots, &guard_slot) ||
      !may_hold(self->from->conditions, self->slots, &slot))
    return;
  for (int i = self->from->indices.len - 1; i >= 0; i--) {
    const LsFormula *index = self->from->indices.items[i];
    LsFormulaReach reach = ls_formula_reach(index, self->slots);
    LsSeries wanted = self->target.axes[i];
    LsSeries common = ls_series_clip(wanted, (LsBounds){reach.series.first, reach.series.last});
    if (common.first > common.last)
      return;
    if (!series_holds(wanted, reach.series) && !ls_formula_is_opaque(index))
      slot = reach.widest;
  }
  if (slot < 0 || self->halvings-- <= 0) {
    light_other_side(self);
    return;
  }
  LsBounds range = self->slots[slot];
  gint64 middle = range.min + (range.max - range.min) / 2;
  self->slots[slot] = (LsBounds){range.min, middle};
  find_iterations(self);
  self->slots[slot] = (LsBounds){middle + 1, range.max};
  find_iterations(self);
  self->slots[slot] = range;
}

static void trace_access(Tracer *self, const LsTourStatement *statement, const LsTourAccess *from) {
  LsPatches targets = ls_list_copy(self->arena, self->lit[from->buffer].touched);
  int depth = MIN(self->tour->buffers.items[from->buffer].depth, statement->loops.len);
  self->statement = statement;
  self->from = from;
  ls_tour_slots(statement, 0, NULL, self->slots);
  memcpy(self->slots, self->lifetimes[from->buffer], sizeof *self->slots * depth);
  LS_EACH (target, targets) {
    self->target = target;
    find_iterations(self);
  }
}

static void light_element(Tracer *self, const LsTourStop *stop, int buffer, const gint64 *element) {
  const LsTourBuffer *entry = &self->tour->buffers.items[buffer];
  LsSeries point[LS_TOUR_MAX_RANK] = {0};
  for (int i = 0; i < entry->shape.len; i++)
    point[i] = (LsSeries){element[i], element[i], 1};
  self->lit[buffer].rank = entry->shape.len;
  add_patch(self->arena, &self->lit[buffer].touched, point, entry->shape.len);

  LS_EACH (statement, self->tour->statements)
    LS_EACH (access, statement.accesses)
      for (int i = 0; access.buffer == buffer && i < MIN(entry->depth, statement.loops.len); i++) {
        gint64 value = ls_tour_value_at(self->tour, stop, &statement, i);
        self->lifetimes[buffer][i] = (LsBounds){value, value};
      }
}

LsCover *ls_tour_trace(LsArena *arena, const LsTour *tour, const LsTourStop *stop, int buffer,
                       const gint64 *element) {
  Tracer self = {
      .arena = arena,
      .tour = tour,
      .lit = ls_new_array(arena, LsCover, tour->buffers.len),
      .lifetimes = ls_arena_alloc(arena, sizeof *self.lifetimes * tour->buffers.len),
      .halvings = MAX_TRACE_HALVINGS,
  };
  light_element(&self, stop, buffer, element);
  gboolean is_backward = tour->buffers.items[buffer].is_written;
  for (int i = 0; i < tour->statements.len; i++) {
    const LsTourStatement *statement =
        &tour->statements.items[is_backward ? tour->statements.len - 1 - i : i];
    for (int k = 0; k < statement->accesses.len; k++)
      if (statement->accesses.items[k].is_write == is_backward)
        trace_access(&self, statement, &statement->accesses.items[k]);
  }
  return self.lit;
}
