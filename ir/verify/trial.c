/* Reordering a float sum changes its last bits, and in float16 a good many more. A loose tolerance
 * would hide a lost term, so outputs that are not identical are computed again with no rounding,
 * and must then agree closely. */
#include "ir/verify/trial.h"

#include "ir/core/substitute.h"
#include "ir/core/walk.h"
#include "ir/exec/run.h"
#include "ir/verify/samples.h"

#include <math.h>

enum {
  MAX_WORK = 200000000,
  MAX_BYTES = 1 << 28,
};

/* Leaves room for constants that a pass has folded in single precision. */
#define TOLERANCE 1e-6

typedef struct {
  LsArena *arena;
  const LsPlain *plains[2];
  const LsRelayout *relayout;
  GCancellable *cancellable;
  const char *obstacle;
} Comparer;

/* Both programs, after running on one sample. */
typedef struct {
  LsArguments *arguments[2];
  gint64 *moved; /* where each element of the parameter that changed its layout has gone */
} Runs;

static gboolean has_moved(const Comparer *self, const LsArgument *argument) {
  return self->relayout && argument->param.buffer &&
         argument->param.buffer->id == self->relayout->before->id;
}

static gint64 counterpart(const Comparer *self, const Runs *runs, int param, gint64 element) {
  return has_moved(self, &runs->arguments[0]->params.items[param]) ? runs->moved[element] : element;
}

/* -1 if the map takes it out of bounds. */
static gint64 map_element(LsArena *arena, const Comparer *self, const Runs *runs, int param,
                          gint64 element) {
  const LsIndexMap *map = &self->relayout->map;
  LsIntegers old_shape = runs->arguments[0]->params.items[param].array->shape;
  LsIntegers shape = runs->arguments[1]->params.items[param].array->shape;
  LsIntegers old_indices = ls_shape_indices(arena, old_shape, element);
  if (map->vars.len != old_shape.len || map->results.len != shape.len)
    return -1;
  LsExprs indices = {0};
  for (int i = 0; i < old_indices.len; i++)
    ls_list_push(arena, &indices, ls_int(arena, map->vars.items[i]->type, old_indices.items[i]));
  indices = ls_index_map_apply(arena, map, indices);
  gint64 mapped = 0, index;
  for (int i = 0; i < indices.len; i++) {
    if (!ls_arguments_evaluate(arena, runs->arguments[0], indices.items[i], &index) || index < 0 ||
        index >= shape.items[i])
      return -1;
    mapped = mapped * shape.items[i] + index;
  }
  return mapped;
}

/* Gives the second program the first one's array for @param. */
static gboolean pass_on(Comparer *self, Runs *runs, int param) {
  const LsArgument *argument = &runs->arguments[0]->params.items[param];
  LsArray *copy = runs->arguments[1]->params.items[param].array;
  gint64 count = ls_shape_count(argument->array->shape);
  self->obstacle = ls_format(self->arena, "the elements of `%s` do not correspond", argument->name);
  if (has_moved(self, argument))
    runs->moved = ls_new_array(self->arena, gint64, count);
  else if (count != ls_shape_count(copy->shape))
    return FALSE;
  for (gint64 i = 0; i < count; i++) {
    if (has_moved(self, argument)) {
      g_autoptr(LsArena) scratch = ls_arena_new();
      runs->moved[i] = map_element(scratch, self, runs, param, i);
    }
    if (counterpart(self, runs, param, i) < 0)
      return FALSE;
    ls_array_set(copy, counterpart(self, runs, param, i), ls_array_get(argument->array, i));
  }
  return TRUE;
}

static gboolean prepare(Comparer *self, LsSample sample, Runs *runs) {
  for (int side = 0; side < 2; side++) {
    runs->arguments[side] =
        ls_sample_bind(self->arena, self->plains[side]->func, sample, &self->obstacle);
    if (!runs->arguments[side])
      return FALSE;
  }
  ls_sample_fill(self->arena, self->plains[0], sample, runs->arguments[0]);
  for (int param = 0; param < runs->arguments[0]->params.len; param++)
    if (!pass_on(self, runs, param))
      return FALSE;
  self->obstacle = NULL;
  return TRUE;
}

static gboolean run_both(Comparer *self, LsSample sample, Runs *runs) {
  LsRunOptions options = {MAX_WORK, MAX_BYTES, TRUE, sample.wide, .cancellable = self->cancellable};
  if (!prepare(self, sample, runs))
    return FALSE;
  for (int side = 0; side < 2 && !self->obstacle; side++) {
    const LsTrouble *trouble =
        ls_run(self->arena, self->plains[side], runs->arguments[side], options);
    self->obstacle = trouble ? trouble->message : NULL;
  }
  return !self->obstacle;
}

static double typical_size(const LsArray *array) {
  double sum = 0;
  gint64 count = ls_shape_count(array->shape), n_finite = 0;
  for (gint64 i = 0; i < count; i++) {
    double size = fabs(ls_array_get(array, i).real);
    if (isfinite(size) && size > 0) {
      sum += log(size);
      n_finite++;
    }
  }
  return n_finite ? exp(sum / n_finite) : 0;
}

static gboolean agree(LsType type, LsValue a, LsValue b, double tolerance, double scale) {
  if (!ls_type_is_float(type))
    return a.integer == b.integer;
  return a.real == b.real || (isnan(a.real) && isnan(b.real)) ||
         (isfinite(a.real) && fabs(a.real - b.real) <= tolerance * (fabs(a.real) + scale));
}

typedef struct {
  int param;
  gint64 element, count;
} Mismatch;

static Mismatch find_mismatch(const Comparer *self, const Runs *runs, double tolerance) {
  Mismatch found = {0};
  for (int param = 0; found.count == 0 && param < runs->arguments[0]->params.len; param++) {
    const LsArgument *before = &runs->arguments[0]->params.items[param];
    const LsArgument *after = &runs->arguments[1]->params.items[param];
    LsType type = before->array->type;
    gint64 count = before->is_output || after->is_output ? ls_shape_count(before->array->shape) : 0;
    double scale =
        count && tolerance > 0 && ls_type_is_float(type) ? typical_size(before->array) : 0;
    for (gint64 i = 0; i < count; i++) {
      LsValue value = ls_array_get(after->array, counterpart(self, runs, param, i));
      if (!agree(type, ls_array_get(before->array, i), value, tolerance, scale) &&
          found.count++ == 0)
        found = (Mismatch){param, i, 1};
    }
  }
  return found;
}

typedef struct {
  LsObserver base;
  const LsBuffer *buffer;
  LsIntegers indices;
  gboolean is_written;
} WriteWatcher;

static void watch_write(LsObserver *observer, const LsEvent *event) {
  WriteWatcher *self = (WriteWatcher *)observer;
  if (event->site->buffer == self->buffer && event->site->is_write && !self->is_written) {
    gboolean is_same = TRUE;
    for (int i = 0; i < self->indices.len; i++)
      is_same &= ls_event_index(event, i) == self->indices.items[i];
    self->is_written = is_same;
  }
}

static gboolean is_never_written(Comparer *self, LsSample sample, Mismatch mismatch) {
  Runs runs = {0};
  if (!prepare(self, sample, &runs))
    return FALSE;
  LsIntegers shape = runs.arguments[1]->params.items[mismatch.param].array->shape;
  gint64 element = counterpart(self, &runs, mismatch.param, mismatch.element);
  WriteWatcher watcher = {{.access = watch_write},
                          .buffer = self->plains[1]->params.items[mismatch.param],
                          .indices = ls_shape_indices(self->arena, shape, element)};
  LsRunOptions options = {MAX_WORK, MAX_BYTES, .lenient = TRUE, .observer = &watcher.base,
                          .cancellable = self->cancellable};
  return !ls_run(self->arena, self->plains[1], runs.arguments[1], options) && !watcher.is_written;
}

static LsDifference *describe(Comparer *self, LsSample sample, const Runs *runs,
                              Mismatch mismatch) {
  LsArena *arena = self->arena;
  const LsArgument *before = &runs->arguments[0]->params.items[mismatch.param];
  const LsArray *after = runs->arguments[1]->params.items[mismatch.param].array;
  LsValue value = ls_array_get(after, counterpart(self, runs, mismatch.param, mismatch.element));
  LsDifference difference = {
      .buffer = before->name,
      .param = mismatch.param,
      .indices = ls_shape_indices(arena, before->array->shape, mismatch.element),
      .before = ls_value_text(arena, after->type, ls_array_get(before->array, mismatch.element)),
      .after = ls_value_text(arena, after->type, value),
      .is_never_written = is_never_written(self, sample, mismatch),
      .count = mismatch.count,
      .total = ls_shape_count(before->array->shape),
      .sizes = sample.sizes,
  };
  return ls_arena_copy(arena, &difference, sizeof difference);
}

static gboolean note_precision(const LsExpr *e, void *data) {
  int *fewest_bits = data;
  if (ls_type_is_float(e->type))
    *fewest_bits = MIN(*fewest_bits, e->type.bits);
  return TRUE;
}

static int least_precision(const LsPlain *plain) {
  int fewest_bits = G_MAXINT;
  ls_stmt_walk_exprs(plain->body, note_precision, &fewest_bits);
  return fewest_bits;
}

static LsTrial try_sample(Comparer *self, LsSample sample) {
  Runs rounded = {0}, wide = {0};
  if (!run_both(self, sample, &rounded))
    return (LsTrial){.obstacle = self->obstacle};
  Mismatch bits = find_mismatch(self, &rounded, 0);
  if (bits.count == 0)
    return (LsTrial){.is_exact = TRUE};
  if (!run_both(self, (LsSample){sample.sizes, sample.positive, .wide = TRUE}, &wide))
    return (LsTrial){.obstacle = self->obstacle};
  Mismatch values = find_mismatch(self, &wide, TOLERANCE);
  if (values.count > 0)
    return (LsTrial){.difference = describe(self, sample, &rounded, values)};
  if (least_precision(self->plains[1]) >= least_precision(self->plains[0]))
    return (LsTrial){0};
  LsDifference *difference = describe(self, sample, &rounded, bits);
  difference->is_rounding = TRUE;
  return (LsTrial){.difference = difference};
}

LsTrial ls_trial_run(LsArena *arena, const LsPlain *before, const LsPlain *after,
                     const LsRelayout *relayout, LsSizes suspect, GCancellable *cancellable) {
  Comparer self = {arena, {before, after}, relayout, .cancellable = cancellable};
  LsSizes usual = ls_sample_sizes(arena, before->func, (LsSizes){0});
  const LsSample samples[] = {
      {.sizes = usual},
      {.sizes = usual, .positive = TRUE},
      {.sizes = ls_sample_sizes(arena, before->func, suspect)},
  };
  /* A sample that cannot be run, say for dividing by zero, leaves it to the others. */
  LsTrial result = try_sample(&self, samples[0]);
  for (int i = 1; i < (suspect.len ? 3 : 2) && !result.difference; i++) {
    LsTrial next = try_sample(&self, samples[i]);
    if (result.obstacle || next.difference)
      result = next;
    else if (!next.obstacle)
      result.is_exact &= next.is_exact;
  }
  return result;
}
