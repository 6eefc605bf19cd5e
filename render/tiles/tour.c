#include "render/tiles/tour.h"

#include "ir/core/integer.h"
#include "render/tiles/survey.h"

/* Counts stop here, where a double still holds each of them. */
#define MAX_COUNT (G_GINT64_CONSTANT(1) << 52)

static gint64 multiply_add(gint64 a, gint64 b, gint64 c) {
  gint64 product;
  return __builtin_mul_overflow(a, b, &product) || product > MAX_COUNT - c ? MAX_COUNT
                                                                           : product + c;
}

static const char *core_noun(const LsTourLoop *loop) {
  const LsLoop *fields = &loop->stmt->loop;
  if (fields->kind == LS_LOOP_PARALLEL)
    return "core";
  if (fields->kind != LS_LOOP_THREAD)
    return NULL;
  if (g_str_has_prefix(fields->thread, "blockIdx"))
    return "block";
  return g_str_has_prefix(fields->thread, "threadIdx") ? "thread" : NULL;
}

static gboolean holds_loop(const LsTourLoop *loop, LsId id) {
  LS_EACH (inner, loop->inner)
    if (inner->stmt->id == id || holds_loop(inner, id))
      return TRUE;
  return FALSE;
}

static void cut_at_depth(LsTourLoop *loop, int depth) {
  LS_EACH (inner, loop->inner) {
    inner->is_stepped = depth > 0;
    cut_at_depth(inner, depth - 1);
  }
}

static void mark_only(LsTourLoop *loop, LsIds ids) {
  LS_EACH (inner, loop->inner) {
    inner->is_stepped = FALSE;
    LS_EACH (id, ids)
      inner->is_stepped |= inner->stmt->id == id;
    mark_only(inner, ids);
  }
}

/* Returns whether any loop inside @loop is stepped. */
static gboolean cut_at_tiles(LsTourLoop *loop, LsId level) {
  gboolean any = FALSE;
  LS_EACH (inner, loop->inner) {
    const char *noun = core_noun(inner);
    if (inner->stmt->id == level)
      cut_at_depth(inner, 0);
    inner->is_stepped |= inner->stmt->id == level || cut_at_tiles(inner, level) ||
                         (noun && !g_str_equal(noun, "thread"));
    any |= inner->is_stepped;
  }
  return any;
}

static void add_stop(LsArena *arena, LsTour *tour, LsTourLoop *loop, int depth, int first,
                     int end) {
  if (first == end)
    return;
  ls_list_push(arena, &loop->legs, (LsTourLeg){NULL, first, end, loop->stops_per_iteration});
  for (int i = first; i < end; i++) {
    tour->statements.items[i].n_stepped = depth;
    tour->statements.items[i].offset = loop->stops_per_iteration;
  }
  loop->stops_per_iteration = multiply_add(1, 1, loop->stops_per_iteration);
}

static void plan_legs(LsArena *arena, LsTour *tour, LsTourLoop *loop, int depth) {
  int next = loop->first;
  LS_EACH (inner, loop->inner) {
    if (!inner->is_stepped)
      continue;
    add_stop(arena, tour, loop, depth, next, inner->first);
    plan_legs(arena, tour, inner, depth + 1);
    inner->offset = loop->stops_per_iteration;
    ls_list_push(arena, &loop->legs, (LsTourLeg){inner, inner->first, inner->end, inner->offset});
    loop->stops_per_iteration =
        multiply_add(inner->extent, inner->stops_per_iteration, inner->offset);
    next = inner->end;
  }
  add_stop(arena, tour, loop, depth, next, loop->end);
}

static gint64 choose_opening(const LsTour *tour, LsId level) {
  static const gint64 zeros[LS_MAX_SLOTS];
  const LsTourStatement *best = tour->statements.items;
  for (int i = 0; i < tour->statements.len; i++) {
    const LsTourStatement *statement = &tour->statements.items[i];
    if (statement->n_stepped && statement->loops.items[statement->n_stepped - 1]->stmt->id == level)
      return ls_tour_index_of(statement, zeros);
    if (statement->n_stepped > best->n_stepped)
      best = statement;
  }
  return best ? ls_tour_index_of(best, zeros) : 0;
}

const LsTour *ls_tour_new(LsArena *arena, const LsFunc *func,
                          const LsTourOptions *options_or_null) {
  LsTourOptions options = options_or_null ? *options_or_null : (LsTourOptions){0};
  LsTour *tour = ls_new(arena, LsTour);
  *tour = (LsTour){.func = func, .cores = options.cores};
  ls_tour_survey(arena, tour, options.sizes);
  if (options.tile_loops.len > 0)
    mark_only(&tour->root, options.tile_loops);
  if (options.depth > 0 && !holds_loop(&tour->root, options.level))
    cut_at_depth(&tour->root, options.depth);
  else if (!cut_at_tiles(&tour->root, options.level))
    cut_at_depth(&tour->root, 1);
  plan_legs(arena, tour, &tour->root, 0);
  tour->n_stops = tour->root.stops_per_iteration;
  tour->opening = choose_opening(tour, options.level);
  return tour;
}

LsTourStop ls_tour_stop(const LsTour *tour, gint64 index) {
  LsTourStop stop = {.index = CLAMP(index, 0, tour->n_stops - 1)};
  gint64 rest = stop.index;
  const LsTourLoop *loop = &tour->root;
  while (loop) {
    const LsTourLeg *leg = &ls_list_last(loop->legs);
    while (leg->offset > rest)
      leg--;
    rest -= leg->offset;
    stop.first = leg->first;
    stop.end = leg->end;
    loop = leg->loop;
    if (loop) {
      stop.values[stop.n_stepped++] = rest / loop->stops_per_iteration;
      rest %= loop->stops_per_iteration;
    }
  }
  return stop;
}

gint64 ls_tour_value_at(const LsTour *tour, const LsTourStop *stop,
                        const LsTourStatement *statement, int depth) {
  LsTourLoops current = tour->statements.items[stop->first].loops;
  return depth < stop->n_stepped && current.items[depth] == statement->loops.items[depth]
             ? stop->values[depth]
             : 0;
}

gint64 ls_tour_index_of(const LsTourStatement *statement, const gint64 *values) {
  gint64 index = statement->offset;
  for (int i = 0; i < statement->n_stepped; i++) {
    const LsTourLoop *loop = statement->loops.items[i];
    index =
        multiply_add(values[i], loop->stops_per_iteration, multiply_add(1, loop->offset, index));
  }
  return index;
}

const char *ls_tour_core_noun(const LsTourStatement *statement) {
  for (int i = 0; i < statement->n_stepped; i++)
    if (core_noun(statement->loops.items[i]))
      return core_noun(statement->loops.items[i]);
  return NULL;
}

gint64 ls_tour_core(const LsTour *tour, const LsTourStatement *statement, const gint64 *values) {
  const char *noun = ls_tour_core_noun(statement);
  if (!noun)
    return -1;
  gint64 task = 0, n_tasks = 1;
  for (int i = 0; i < statement->n_stepped; i++) {
    const LsTourLoop *loop = statement->loops.items[i];
    if (g_strcmp0(core_noun(loop), noun) == 0) {
      task = multiply_add(task, loop->extent, values[i]);
      n_tasks = multiply_add(n_tasks, loop->extent, 0);
    }
  }
  gboolean is_shared_out = tour->cores > 0 && g_str_equal(noun, "core");
  return is_shared_out ? task / ls_ceil_div(n_tasks, tour->cores) : task;
}

void ls_tour_slots(const LsTourStatement *statement, int n_fixed, const gint64 *values,
                   LsBounds *slots) {
  for (int i = 0; i < statement->extents.len; i++)
    slots[i] = i < n_fixed ? (LsBounds){values[i], values[i]}
                           : (LsBounds){0, statement->extents.items[i] - 1};
}

const LsTourStatement *ls_tour_main_statement(const LsTour *tour, const LsTourStop *stop) {
  const LsTourStatement *found = &tour->statements.items[stop->first];
  for (int i = stop->first; i < stop->end; i++)
    if (tour->statements.items[i].loops.len >= found->loops.len)
      found = &tour->statements.items[i];
  return found;
}
