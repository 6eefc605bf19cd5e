/* Each outermost loop nest is cut into pieces: the largest parts that hold no tile loop. Interval
 * arithmetic gives the box that a piece touches while the loops around it stand at their first
 * iteration. That box moves in or out whenever one of those loops moves its indices. */
#include "ir/tiling/estimate.h"

#include "ir/core/fold.h"
#include "ir/core/walk.h"
#include "ir/tiling/operations.h"

#include <math.h>

/* What holds at a statement. */
typedef struct {
  LsKnown tile;  /* the loops around the piece stand still, and those inside it run */
  LsKnown all;   /* every loop runs */
  double trips;  /* iterations of all the loops around */
  double live;   /* the fraction of those that guards let through */
  double needed; /* points in the domains of the blocks around; 0 outside any */
  double inner;  /* iterations of the loops inside the innermost of those */
  double jobs;   /* iterations of the parallel loops around */
  gboolean is_in_piece, is_init;
  LsExprs moving; /* what changes along the innermost loop */
  gint64 length;  /* of that loop */
  LsBuffers views;
  const LsStmt *store; /* the one being read, unless it starts a reduction */
} Place;

/* One buffer, in one piece. */
typedef struct {
  const LsBuffer *buffer;
  LsBounds bounds[LS_MAX_BOX_RANK];
  double times; /* that its box changes */
  gboolean is_read_first, is_written;
  const LsStmt *last_user; /* a store */
  int reuses;
} Touch;
typedef LS_LIST(Touch) Touches;

/* One buffer, in one nest: the largest box, and the one that makes the most traffic. */
typedef struct {
  const LsBuffer *buffer;
  LsBox largest, busiest;
  double times;
  gboolean is_read_first, is_written;
} Use;

typedef struct {
  LsWork work;
  LS_LIST(Use) uses;
  double jobs, launches;
} Nest;

typedef struct {
  LsArena *arena;
  const LsHardware *hardware;
  LsTiledProgram program;
  LsKnown sizes;
  GHashTable *changes; /* for a variable that stands still in a piece: how often it changes */
  Nest *nest;
  Touches touches; /* of the piece being read */
} Reader;

static LsKnown with_bounds(LsKnown known, const LsVar *var, LsBounds bounds) {
  if (bounds.min < G_MININT64 / 4 || bounds.max > G_MAXINT64 / 4 || bounds.max < bounds.min)
    return known;
  return ls_known_range(known, var,
                        (LsRange){ls_int(known.arena, LS_INT64, bounds.min),
                                  ls_int(known.arena, LS_INT64, bounds.max - bounds.min + 1)});
}

typedef struct {
  GHashTable *changes;
  double most;
} ChangeCount;

static gboolean count_changes(const LsExpr *e, void *data) {
  ChangeCount *count = data;
  const double *changes = e->kind == LS_EXPR_VAR ? g_hash_table_lookup(count->changes, e) : NULL;
  if (changes)
    count->most = MAX(count->most, *changes);
  return TRUE;
}

static double changes_of(const Reader *self, const LsExpr *e) {
  ChangeCount count = {self->changes, 1};
  ls_expr_walk(e, count_changes, &count);
  return count.most;
}

static void set_changes(Reader *self, const LsVar *var, double changes) {
  g_hash_table_insert(self->changes, (void *)var,
                      ls_arena_copy(self->arena, &changes, sizeof changes));
}

static void define(Reader *self, Place *place, const LsVar *var, const LsExpr *value) {
  if (!ls_type_is_integer(value->type))
    return;
  place->tile = with_bounds(place->tile, var, ls_bounds(place->tile, value));
  place->all = with_bounds(place->all, var, ls_bounds(place->all, value));
  set_changes(self, var, changes_of(self, value));
  if (ls_expr_uses_any(value, place->moving)) {
    place->moving = ls_list_copy(self->arena, place->moving);
    ls_list_push(self->arena, &place->moving, var);
  }
}

/* The fraction of iterations in which @condition holds, if its sides are spread evenly. */
static double live_fraction(const Reader *self, LsKnown known, const LsExpr *condition) {
  double fraction = 1;
  LsExprs terms = ls_conjuncts(self->arena, condition);
  LS_EACH (term, terms) {
    term = ls_expr_without_hint(term);
    if (term->kind < LS_EXPR_LT || term->kind > LS_EXPR_GE || !ls_type_is_index(term->a->type))
      continue;
    gboolean is_less = term->kind == LS_EXPR_LT || term->kind == LS_EXPR_LE;
    LsBounds low = ls_bounds(known, is_less ? term->a : term->b);
    LsBounds high = ls_bounds(known, is_less ? term->b : term->a);
    double least = (double)high.min - (double)low.max, most = (double)high.max - (double)low.min;
    double passing = most + (term->kind == LS_EXPR_LE || term->kind == LS_EXPR_GE);
    if (most - least < G_MAXINT32)
      fraction *= CLAMP(passing / (most - least + 1), 0, 1);
  }
  return fraction;
}

static gboolean is_spread(const LsLoop *loop) {
  return loop->kind == LS_LOOP_PARALLEL ||
         (loop->kind == LS_LOOP_THREAD && g_str_has_prefix(loop->thread, "blockIdx"));
}

static void enter_loop(Reader *self, Place *place, const LsLoop *loop) {
  gint64 extent = ls_known_extent(place->all, loop->range.extent);
  LsBounds steps = {0, extent - 1};
  place->tile = with_bounds(place->tile, loop->var,
                            ls_bounds_add(ls_bounds(place->tile, loop->range.min),
                                          place->is_in_piece ? steps : (LsBounds){0, 0}));
  place->all = with_bounds(place->all, loop->var,
                           ls_bounds_add(ls_bounds(place->all, loop->range.min), steps));
  if (is_spread(loop)) {
    if (place->jobs == 1)
      self->nest->launches = MAX(self->nest->launches, place->trips);
    place->jobs *= (double)extent;
    self->nest->jobs = MAX(self->nest->jobs, place->jobs);
  }
  place->trips *= (double)extent;
  place->inner *= (double)extent;
  set_changes(self, loop->var,
              place->is_in_piece || extent == 1 ? changes_of(self, loop->range.min) : place->trips);
  if (extent > 1) {
    place->moving = ls_list_copy(self->arena, LS_LIST_OF(LsExprs, loop->var));
    place->length = extent;
  }
}

static void enter_block(Reader *self, Place *place, const LsStmt *stmt) {
  const LsBlock *block = &stmt->block;
  place->live *= live_fraction(self, place->all, block->predicate);
  LS_EACH (axis, block->axes) {
    place->needed = MAX(place->needed, 1) * (double)ls_known_extent(place->all, axis.range.extent);
    place->inner = 1;
    define(self, place, axis.var, axis.binding);
  }
  LS_EACH (domain, self->program.domains)
    if (domain.block == stmt->id) {
      place->needed = 1;
      LS_EACH (extent, domain.extents)
        place->needed *= (double)ls_known_extent(self->sizes, extent);
    }
  LS_EACH (match, block->matches) {
    place->views = ls_list_copy(self->arena, place->views);
    ls_list_push(self->arena, &place->views, match.buffer);
  }
}

/* The place inside @stmt. */
static Place enter(Reader *self, Place place, const LsStmt *stmt) {
  if (stmt->kind == LS_STMT_LOOP)
    enter_loop(self, &place, &stmt->loop);
  else if (stmt->kind == LS_STMT_BLOCK)
    enter_block(self, &place, stmt);
  else if (stmt->kind == LS_STMT_LET)
    define(self, &place, stmt->let.var, stmt->let.value);
  else if (stmt->kind == LS_STMT_IF)
    place.live *=
        stmt->branch.otherwise ? 0.5 : live_fraction(self, place.all, stmt->branch.condition);
  return place;
}

static void touch(Reader *self, const Place *place, LsRegion region, gboolean is_write) {
  if (ls_list_has(place->views, region.buffer) || region.ranges.len != region.buffer->shape.len)
    return;
  Touch *found = NULL;
  for (int i = 0; i < self->touches.len; i++)
    if (self->touches.items[i].buffer == region.buffer)
      found = &self->touches.items[i];
  gboolean is_first = !found;
  if (is_first) {
    ls_list_push(self->arena, &self->touches,
                 (Touch){.buffer = region.buffer, .times = 1, .is_read_first = !is_write});
    found = &ls_list_last(self->touches);
  }
  found->is_written |= is_write;
  found->reuses += found->last_user && found->last_user != place->store;
  found->last_user = place->store;
  int skipped = MAX(0, region.ranges.len - LS_MAX_BOX_RANK);
  for (int i = skipped; i < region.ranges.len; i++) {
    LsRange range = region.ranges.items[i];
    LsBounds bounds = ls_bounds(place->tile, range.min);
    /* A gathered index has no bounds, but it has only one value for each iteration. */
    if ((double)bounds.max - (double)bounds.min >= G_MAXINT32)
      bounds = (LsBounds){0, ls_expr_uses_any(range.min, place->moving) ? place->length - 1 : 0};
    bounds = ls_bounds_add(bounds, (LsBounds){0, ls_known_extent(place->all, range.extent) - 1});
    LsBounds *hull = &found->bounds[i - skipped];
    *hull = is_first ? bounds : (LsBounds){MIN(hull->min, bounds.min), MAX(hull->max, bounds.max)};
    found->times = MAX(found->times, changes_of(self, range.min));
  }
}

static void read_store(Reader *self, const Place *place, const LsStmt *store) {
  LsArena *arena = self->arena;
  LsExprs loads = ls_stmt_collect_exprs(arena, store, LS_EXPR_LOAD);
  LS_EACH (load, loads)
    touch(self, place, ls_region_point(arena, load->buffer, load->args), FALSE);
  touch(self, place, ls_region_point(arena, store->store.buffer, store->store.indices), TRUE);
  if (place->is_init)
    return;
  LsOperations operations = ls_store_operations(store, place->moving);
  double done = place->trips * place->live;
  LsWork *work = &self->nest->work;
  ls_work_compute(work, self->hardware, operations, done / (double)place->length, place->length);
  if (place->live < 1)
    ls_work_guard(work, self->hardware, operations, place->trips, 0);
  work->needed_operations += ls_operations_count(operations) *
                             (place->needed > 0 ? MIN(place->needed * place->inner, done) : done);
}

static void read_piece(Reader *self, Place place, const LsStmt *stmt) {
  if (stmt->kind == LS_STMT_STORE) {
    place.store = place.is_init ? NULL : stmt;
    read_store(self, &place, stmt);
    return;
  }
  place = enter(self, place, stmt);
  if (stmt->kind != LS_STMT_BLOCK) {
    for (int i = 0; i < ls_stmt_n_children(stmt); i++)
      read_piece(self, place, ls_stmt_child(stmt, i));
    return;
  }
  const LsBlock *block = &stmt->block;
  if (block->init) {
    Place start = place;
    start.is_init = TRUE;
    read_piece(self, start, block->init);
  }
  /* What goes through a view is known only from the block's signature. */
  if (block->matches.len > 0) {
    LS_EACH (region, block->reads)
      touch(self, &place, region, FALSE);
    LS_EACH (region, block->writes)
      touch(self, &place, region, TRUE);
  }
  read_piece(self, place, block->meaning ? block->meaning : stmt->body);
}

static LsBox box_of(const Reader *self, const Touch *touched) {
  LsExprs shape = touched->buffer->shape;
  LsBox box = {.rank = MIN(shape.len, LS_MAX_BOX_RANK),
               .element_bytes = MAX(1, ls_type_bytes(touched->buffer->type))};
  for (int i = 0; i < box.rank; i++) {
    double size = (double)touched->bounds[i].max - (double)touched->bounds[i].min + 1;
    box.lengths[i] = ls_known_extent(self->sizes, shape.items[shape.len - box.rank + i]);
    box.sizes[i] = (gint64)CLAMP(size, 1, (double)box.lengths[i]);
  }
  return box;
}

static double bytes_of(const Reader *self, const LsBox *box) {
  return ls_box_bytes(self->hardware, box, false);
}

static void use(Reader *self, const Touch *touched, double live) {
  Nest *nest = self->nest;
  LsBox box = box_of(self, touched);
  double times = MAX(1, touched->times * live);
  nest->work.reused_bytes += times * touched->reuses * bytes_of(self, &box);
  for (int i = 0; i < nest->uses.len; i++) {
    Use *known = &nest->uses.items[i];
    if (known->buffer != touched->buffer)
      continue;
    known->is_written |= touched->is_written;
    if (bytes_of(self, &box) > bytes_of(self, &known->largest))
      known->largest = box;
    if (bytes_of(self, &box) * times > bytes_of(self, &known->busiest) * known->times) {
      known->busiest = box;
      known->times = times;
    }
    return;
  }
  ls_list_push(
      self->arena, &nest->uses,
      (Use){touched->buffer, box, box, times, touched->is_read_first, touched->is_written});
}

static gboolean holds_listed(const Reader *self, const LsStmt *stmt, LsStmtKind kind) {
  if (stmt->kind == kind && ls_ids_contain(self->program.tile_loops, stmt->id))
    return TRUE;
  for (int i = 0; i < ls_stmt_n_children(stmt); i++)
    if (holds_listed(self, ls_stmt_child(stmt, i), kind))
      return TRUE;
  return FALSE;
}

static gboolean touches_fit(const Reader *self) {
  double bytes = 0;
  LS_EACH (touched, self->touches) {
    LsBox box = box_of(self, &touched);
    bytes += ls_box_bytes(self->hardware, &box, true);
  }
  return bytes <= (double)self->hardware->buffer_bytes;
}

/* Takes @stmt as a piece, unless it must fit and does not. */
static gboolean take_piece(Reader *self, Place place, const LsStmt *stmt, gboolean must_fit) {
  Nest before = *self->nest;
  self->touches = (Touches){0};
  place.is_in_piece = TRUE;
  read_piece(self, place, stmt);
  if (must_fit && !touches_fit(self)) {
    *self->nest = before;
    return FALSE;
  }
  LS_EACH (touched, self->touches)
    use(self, &touched, place.live);
  self->nest->work.tiles = MAX(self->nest->work.tiles, place.trips);
  return TRUE;
}

/* Without a tile loop to go by, it goes inward past the parallel loops until a piece fits. */
static void cut(Reader *self, Place place, const LsStmt *stmt, gboolean by_tile_loops) {
  gboolean can_cut = stmt->kind == LS_STMT_BLOCK ? !stmt->block.init && !stmt->block.matches.len
                                                 : ls_stmt_n_children(stmt) > 0;
  gboolean must_cut = by_tile_loops ? holds_listed(self, stmt, LS_STMT_LOOP)
                                    : stmt->kind == LS_STMT_LOOP && is_spread(&stmt->loop);
  if ((!can_cut || !must_cut) && take_piece(self, place, stmt, can_cut && !by_tile_loops))
    return;
  place = enter(self, place, stmt);
  for (int i = 0; i < ls_stmt_n_children(stmt); i++)
    cut(self, place, ls_stmt_child(stmt, i), by_tile_loops);
}

typedef LS_LIST(Nest *) Nests;

static void read_nests(Reader *self, Place place, const LsStmt *stmt, Nests *nests) {
  gboolean only_wraps = stmt->kind == LS_STMT_BLOCK
                            ? stmt->block.axes.len == 0 && stmt->block.matches.len == 0
                            : stmt->kind != LS_STMT_LOOP && stmt->kind != LS_STMT_STORE;
  if (only_wraps) {
    place = enter(self, place, stmt);
    for (int i = 0; i < ls_stmt_n_children(stmt); i++)
      read_nests(self, place, ls_stmt_child(stmt, i), nests);
    return;
  }
  self->nest = ls_new(self->arena, Nest);
  self->nest->jobs = 1;
  ls_list_push(self->arena, nests, self->nest);
  cut(self, place, stmt,
      holds_listed(self, stmt, LS_STMT_LOOP) || holds_listed(self, stmt, LS_STMT_BLOCK));
}

/* The cost of @nest. A buffer goes through memory if it is a parameter or another nest has it. */
static LsEstimate estimate_nest(const Reader *self, const LsFunc *func, Nest *nest,
                                GHashTable *n_users) {
  const LsHardware *hardware = self->hardware;
  LsEstimate estimate = {0};
  LS_EACH (used, nest->uses) {
    gboolean is_outside = ls_func_has_param(func, used.buffer) ||
                          GPOINTER_TO_INT(g_hash_table_lookup(n_users, used.buffer)) > 1;
    LsFootprint footprint =
        ls_footprint(self->arena, hardware, used.buffer, &used.largest,
                     is_outside && used.is_read_first, is_outside && used.is_written);
    if (footprint.is_loaded)
      ls_work_move(&nest->work, hardware, &used.busiest, used.times, false);
    if (footprint.is_stored)
      ls_work_move(&nest->work, hardware, &used.busiest, used.times, true);
    nest->work.buffer_bytes += (double)footprint.bytes;
    ls_list_push(self->arena, &estimate.footprints, footprint);
  }
  gint64 cores = ls_cores_with_work(nest->jobs, hardware->cores);
  LsCost *cost = &estimate.cost;
  *cost = ls_work_cost(&nest->work, hardware, cores, ceil(nest->jobs / (double)cores) / nest->jobs);
  double relaunch_cycles = cost->launch_cycles * MAX(0, nest->launches - 1);
  cost->launch_cycles += relaunch_cycles;
  cost->cycles += relaunch_cycles;
  return estimate;
}

/* Times add up. The buffer is that of the fullest nest, and the cores those of the slowest. */
static LsEstimate sum_nests(const Reader *self, const LsFunc *func, Nests nests) {
  g_autoptr(GHashTable) n_users = g_hash_table_new(NULL, NULL);
  LS_EACH (nest, nests)
    LS_EACH (used, nest->uses) {
      int count = GPOINTER_TO_INT(g_hash_table_lookup(n_users, used.buffer));
      g_hash_table_insert(n_users, (void *)used.buffer, GINT_TO_POINTER(count + 1));
    }
  LsEstimate total = {
      .cost = {.cores = 1, .core_use = 1 / (double)self->hardware->cores, .balance = 1}};
  LsCost *sum = &total.cost;
  double slowest = 0, operations = 0, needed = 0;
  LS_EACH (nest, nests) {
    LsEstimate part = estimate_nest(self, func, nest, n_users);
    if (part.cost.buffer_bytes > sum->buffer_bytes) {
      total.footprints = part.footprints;
      sum->fit = part.cost.fit;
      sum->buffer_bytes = part.cost.buffer_bytes;
      sum->buffer_use = part.cost.buffer_use;
    }
    if (part.cost.cycles > slowest) {
      slowest = part.cost.cycles;
      sum->cores = part.cost.cores;
      sum->core_use = part.cost.core_use;
      sum->balance = part.cost.balance;
      sum->tiles = part.cost.tiles;
    }
    sum->cycles += part.cost.cycles;
    sum->load_cycles += part.cost.load_cycles;
    sum->compute_cycles += part.cost.compute_cycles;
    sum->store_cycles += part.cost.store_cycles;
    sum->launch_cycles += part.cost.launch_cycles;
    sum->moved_bytes += part.cost.moved_bytes;
    operations += nest->work.operations;
    needed += nest->work.needed_operations;
  }
  sum->recomputation = needed > 0 ? MAX(1, operations / needed) : 1;
  return total;
}

LsEstimate ls_estimate(LsArena *arena, const LsMachine *machine, LsTiledProgram program,
                       LsSizes sizes) {
  if (!program.func)
    return (LsEstimate){.cost.fit = LS_FIT_REFUSED};
  g_autoptr(GHashTable) changes = g_hash_table_new(NULL, NULL);
  Reader self = {.arena = arena,
                 .hardware = &machine->hardware,
                 .program = program,
                 .sizes = ls_known_size_values(ls_known_new(arena), program.func, sizes),
                 .changes = changes};
  Place top = {.tile = self.sizes,
               .all = self.sizes,
               .trips = 1,
               .live = 1,
               .inner = 1,
               .jobs = 1,
               .length = 1};
  Nests nests = {0};
  read_nests(&self, top, program.func->root, &nests);
  return sum_nests(&self, program.func, nests);
}
