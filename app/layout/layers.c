/* Sugiyama's method, with a fixed number of sweeps: rank, order, place, route.
 *
 * A link that skips layers gets a thin cell in each, which keeps a way free for it. One that skips
 * very many, or runs upward, takes a lane at the side instead; so the cells stay few. */
#include "app/layout/layers.h"

#include <math.h>
#include <stdlib.h>

enum {
  MAX_THREADED_SPAN = 32,
  MAX_SIDE_LANES = 24,
  MIN_LOOSE_PER_LAYER = 5,
  ORDERING_SWEEPS = 4,
  SETTLING_SWEEPS = 4,
};

#define ITEM_GAP 26.0
#define LAYER_GAP 34.0
#define LANE_GAP 10.0

/* How hard a link pulls to be upright; where it goes from a box into a thread, by 1. */
#define THREAD_WEIGHT 8.0
#define STACK_WEIGHT 3.0
#define NO_WEIGHT 1e-3

typedef struct Cell Cell;

typedef struct {
  const Cell *cell;
  double shift; /* the link is upright if the cell that has this tie is at cell->x + shift */
  double weight;
} Tie;
typedef LS_LIST(Tie) Ties;

struct Cell {
  double x, width; /* x is its middle */
  double order, sort_key;
  gboolean is_thread;
  Ties above, below;
};
typedef LS_LIST(Cell *) Cells;

typedef struct {
  Cells cells;
  double top, height;
  double label_room; /* under it */
} Layer;

/* The links that leave an item at one point. */
typedef struct {
  double offset;
  Cells thread;    /* one for each layer from the next on */
  int first, last; /* the layers that its side lane passes */
  int lane;        /* counted from 1; 0 if it needs none */
} Trunk;

typedef struct {
  int layer;
  int n_inputs;
  LS_LIST(int) outputs; /* links */
  LS_LIST(Trunk *) trunks;
  Cell cell;
} Vertex;

typedef struct {
  LsArena *arena;
  LsLayers *given;
  Vertex *vertices;
  Trunk **trunks; /* for each link */
  Layer *layers;
  int n_layers;
  double lanes_x;
} Arranger;

/* Ranking */

/* Each item after those that lead to it. A circle is broken at its earliest item. */
static int *sort_topologically(const Arranger *self) {
  int count = self->given->items.len, n_sorted = 0, next_forced = 0;
  int *sorted = ls_new_array(self->arena, int, count);
  int *waiting = ls_new_array(self->arena, int, count);
  for (int i = 0; i < count; i++)
    if ((waiting[i] = self->vertices[i].n_inputs) == 0)
      sorted[n_sorted++] = i;
  for (int done = 0; done < count; done++) {
    if (done == n_sorted) {
      while (waiting[next_forced] <= 0)
        next_forced++;
      waiting[next_forced] = 0;
      sorted[n_sorted++] = next_forced;
    }
    LS_EACH (link, self->vertices[sorted[done]].outputs)
      if (--waiting[self->given->links.items[link].to] == 0)
        sorted[n_sorted++] = self->given->links.items[link].to;
  }
  return sorted;
}

static gboolean is_loose(const Vertex *vertex) {
  return vertex->n_inputs == 0 && vertex->outputs.len == 0;
}

/* Items without links fill rows, and not one endless layer. */
static void rank_loose_items(const Arranger *self) {
  int count = 0, placed = 0;
  for (int i = 0; i < self->given->items.len; i++)
    count += is_loose(&self->vertices[i]);
  int per_layer = MAX(MIN_LOOSE_PER_LAYER, (int)sqrt(count / 2.0));
  for (int i = 0; i < self->given->items.len; i++)
    if (is_loose(&self->vertices[i]))
      self->vertices[i].layer += placed++ / per_layer;
}

/* So that a weight stands by the operator that reads it, and not at the very top. */
static void sink(const Arranger *self, Vertex *vertex) {
  int nearest = G_MAXINT;
  LS_EACH (link, vertex->outputs) {
    int layer = self->vertices[self->given->links.items[link].to].layer;
    if (layer > vertex->layer)
      nearest = MIN(nearest, layer);
  }
  if (nearest < G_MAXINT && vertex->outputs.len >= vertex->n_inputs)
    vertex->layer = nearest - 1;
}

/* The first layer and the last hold the pinned items, and nothing else. */
static void rank(Arranger *self) {
  const LsLayerItem *items = self->given->items.items;
  int count = self->given->items.len, *sorted = sort_topologically(self), deepest = 0;
  gboolean *is_ranked = ls_new_array(self->arena, gboolean, count);
  for (int i = 0; i < count; i++)
    self->vertices[i].layer = items[i].pin != LS_PIN_TOP;
  rank_loose_items(self);
  for (int i = 0; i < count; i++) {
    const Vertex *vertex = &self->vertices[sorted[i]];
    is_ranked[sorted[i]] = TRUE;
    if (items[sorted[i]].pin != LS_PIN_BOTTOM)
      deepest = MAX(deepest, vertex->layer);
    LS_EACH (link, vertex->outputs) {
      int to = self->given->links.items[link].to;
      if (!is_ranked[to])
        self->vertices[to].layer = MAX(self->vertices[to].layer, vertex->layer + 1);
    }
  }
  self->n_layers = deepest + 2;
  for (int i = 0; i < count; i++)
    if (items[i].pin == LS_PIN_BOTTOM)
      self->vertices[i].layer = deepest + 1;
  for (int i = count - 1; i >= 0; i--)
    if (items[sorted[i]].pin == LS_PIN_NONE)
      sink(self, &self->vertices[sorted[i]]);
}

/* Cells */

static void tie(const Arranger *self, Cell *upper, Cell *lower, double shift, double weight) {
  ls_list_push(self->arena, &lower->above, (Tie){upper, shift, weight});
  ls_list_push(self->arena, &upper->below, (Tie){lower, -shift, weight});
}

static Trunk *trunk_at(const Arranger *self, Vertex *vertex, double offset) {
  LS_EACH (trunk, vertex->trunks)
    if (trunk->offset == offset)
      return trunk;
  Trunk *trunk = ls_new(self->arena, Trunk);
  *trunk = (Trunk){.offset = offset, .first = vertex->layer, .last = vertex->layer};
  ls_list_push(self->arena, &vertex->trunks, trunk);
  return trunk;
}

static gboolean is_threaded(const Arranger *self, const LsLayerLink *link) {
  int span = self->vertices[link->to].layer - self->vertices[link->from].layer;
  return span > 0 && span <= MAX_THREADED_SPAN;
}

static void add_link(const Arranger *self, int position) {
  const LsLayerLink *link = &self->given->links.items[position];
  Vertex *from = &self->vertices[link->from], *to = &self->vertices[link->to];
  Trunk *trunk = self->trunks[position] = trunk_at(self, from, link->from_offset);
  Layer *labelled = &self->layers[to->layer - 1];
  labelled->label_room = fmax(labelled->label_room, link->label.height);
  if (!is_threaded(self, link)) {
    trunk->first = MIN(trunk->first, to->layer);
    trunk->last = MAX(trunk->last, to->layer);
    trunk->lane = 1;
    return;
  }
  Cell *upper = &from->cell;
  double offset = link->from_offset;
  for (int i = 0; from->layer + i + 1 < to->layer; i++, offset = 0) {
    if (i == trunk->thread.len) {
      Cell *cell = ls_new(self->arena, Cell);
      cell->is_thread = TRUE;
      tie(self, upper, cell, offset, upper->is_thread ? THREAD_WEIGHT : 1);
      ls_list_push(self->arena, &trunk->thread, cell);
      ls_list_push(self->arena, &self->layers[from->layer + i + 1].cells, cell);
    }
    upper = trunk->thread.items[i];
  }
  /* Boxes that stand on each other line up by their middles, or a column of them would lean. */
  if (!upper->is_thread && !to->cell.is_thread)
    tie(self, upper, &to->cell, 0, STACK_WEIGHT);
  else
    tie(self, upper, &to->cell, offset - link->to_offset,
        to->cell.is_thread && upper->is_thread ? THREAD_WEIGHT : 1);
}

static void make_cells(Arranger *self) {
  self->layers = ls_new_array(self->arena, Layer, self->n_layers);
  for (int i = 0; i < self->given->items.len; i++) {
    const LsLayerItem *item = &self->given->items.items[i];
    Vertex *vertex = &self->vertices[i];
    Layer *layer = &self->layers[vertex->layer];
    vertex->cell = (Cell){.width = item->box.width, .is_thread = item->pin != LS_PIN_NONE};
    layer->height = fmax(layer->height, item->box.height);
    ls_list_push(self->arena, &layer->cells, &vertex->cell);
  }
  for (int i = 0; i < self->given->links.len; i++)
    add_link(self, i);
}

/* Ordering */

static void number_cells(Cells cells) {
  for (int i = 0; i < cells.len; i++)
    cells.items[i]->order = i - cells.len / 2.0;
}

static int compare_cells(const void *a, const void *b) {
  const Cell *first = *(Cell *const *)a, *second = *(Cell *const *)b;
  if (first->sort_key != second->sort_key)
    return first->sort_key < second->sort_key ? -1 : 1;
  return first->order < second->order ? -1 : 1;
}

static void sort_by_neighbours(Cells cells, gboolean downward) {
  LS_EACH (cell, cells) {
    Ties ties = (downward && cell->above.len > 0) || !cell->below.len ? cell->above : cell->below;
    double sum = 0;
    LS_EACH (tie, ties)
      sum += tie.cell->order + tie.shift / (tie.cell->width + cell->width + 1);
    cell->sort_key = ties.len > 0 ? sum / ties.len : cell->order;
  }
  if (cells.len > 1)
    qsort(cells.items, cells.len, sizeof(Cell *), compare_cells);
  number_cells(cells);
}

static void order(const Arranger *self) {
  for (int i = 0; i < self->n_layers; i++)
    number_cells(self->layers[i].cells);
  for (int sweep = 0; sweep <= ORDERING_SWEEPS; sweep++) {
    gboolean downward = sweep % 2 == 0;
    for (int i = 0; i < self->n_layers; i++)
      sort_by_neighbours(self->layers[downward ? i : self->n_layers - 1 - i].cells, downward);
  }
}

/* Placing */

typedef struct {
  double x, weight;
} Wish;

/* Cells that push against each other, and move as one. */
typedef struct {
  Wish wish;
  int end;
} Pool;

static double wanted_by(Tie tie) {
  return tie.cell->x + tie.shift;
}

/* A box stands under the boxes that lead to it, and threads make way for it. Where there is a
 * choice it leans to the middle, or a long run of like blocks would drift sideways. */
static Wish wish_from_above(const Cell *cell) {
  gboolean is_stacked = FALSE;
  LS_EACH (tie, cell->above)
    is_stacked |= !cell->is_thread && !tie.cell->is_thread;
  double least = INFINITY, most = -INFINITY;
  LS_EACH (tie, cell->above)
    if (!is_stacked || !tie.cell->is_thread) {
      least = fmin(least, wanted_by(tie));
      most = fmax(most, wanted_by(tie));
    }
  if (cell->above.len == 0)
    return (Wish){0, NO_WEIGHT};
  return (Wish){CLAMP(0, least, most), is_stacked ? 1 / NO_WEIGHT : 1};
}

/* A cell goes to its nearest neighbour on the side that pulls harder, if one does. */
static Wish wish_from_both(const Cell *cell) {
  double left = 0, right = 0, total = 0, next_left = -INFINITY, next_right = INFINITY;
  for (int side = 0; side < 2; side++)
    LS_EACH (tie, side ? cell->above : cell->below) {
      double x = wanted_by(tie);
      total += tie.weight;
      if (x < cell->x) {
        left += tie.weight;
        next_left = fmax(next_left, x);
      } else if (x > cell->x) {
        right += tie.weight;
        next_right = fmin(next_right, x);
      }
    }
  double x = 2 * left > total ? next_left : 2 * right > total ? next_right : cell->x;
  return (Wish){x, cell->above.len > 0 || cell->is_thread ? total + NO_WEIGHT : NO_WEIGHT};
}

static double distance_between(const Cell *left, const Cell *right) {
  double gap = left->is_thread && right->is_thread ? LANE_GAP : ITEM_GAP;
  return (left->width + right->width) / 2 + gap;
}

/* As near to their wishes as their order and sizes allow, by least squares. */
static void place_layer(Cells cells, Wish (*wish_of)(const Cell *), Pool *pools) {
  int n_pools = 0;
  double packed = 0;
  for (int i = 0; i < cells.len; i++) {
    packed += i > 0 ? distance_between(cells.items[i - 1], cells.items[i]) : 0;
    Wish wish = wish_of(cells.items[i]);
    wish.x -= packed;
    cells.items[i]->x = packed;
    while (n_pools > 0 && pools[n_pools - 1].wish.x > wish.x) {
      Wish other = pools[--n_pools].wish;
      double weight = wish.weight + other.weight;
      wish = (Wish){(wish.x * wish.weight + other.x * other.weight) / weight, weight};
    }
    pools[n_pools++] = (Pool){wish, i + 1};
  }
  for (int pool = 0, i = 0; pool < n_pools; pool++)
    for (; i < pools[pool].end; i++)
      cells.items[i]->x = round(cells.items[i]->x + pools[pool].wish.x);
}

static void place_across(Arranger *self) {
  int most_cells = 0;
  for (int i = 0; i < self->n_layers; i++)
    most_cells = MAX(most_cells, self->layers[i].cells.len);
  Pool *pools = ls_new_array(self->arena, Pool, most_cells);
  for (int i = 0; i < self->n_layers; i++)
    place_layer(self->layers[i].cells, wish_from_above, pools);
  for (int sweep = 0; sweep < SETTLING_SWEEPS; sweep++)
    for (int i = 0; i < self->n_layers; i++)
      place_layer(self->layers[sweep % 2 ? i : self->n_layers - 1 - i].cells, wish_from_both,
                  pools);

  double left = INFINITY;
  for (int i = 0; i < self->n_layers; i++)
    LS_EACH (cell, self->layers[i].cells)
      left = fmin(left, cell->x - cell->width / 2);
  for (int i = 0; i < self->n_layers; i++)
    LS_EACH (cell, self->layers[i].cells) {
      cell->x -= left;
      self->lanes_x = fmax(self->lanes_x, cell->x + cell->width / 2);
    }
}

static void place_down(const Arranger *self) {
  double y = 0;
  for (int i = 0; i < self->n_layers; i++) {
    Layer *layer = &self->layers[i];
    layer->top = y;
    self->given->height = y + layer->height;
    gboolean is_margin = layer->cells.len == 0 || (i + 1 < self->n_layers && !layer[1].cells.len);
    y += layer->height + layer->label_room + (is_margin ? LAYER_GAP / 3 : LAYER_GAP);
  }
  for (int i = 0; i < self->given->items.len; i++) {
    LsGraphBox *box = &self->given->items.items[i].box;
    const Layer *layer = &self->layers[self->vertices[i].layer];
    box->x = self->vertices[i].cell.x - box->width / 2;
    box->y = layer->top + (layer->height - box->height) / 2;
  }
}

/* Routing */

static int compare_trunks(const void *a, const void *b) {
  return (*(Trunk *const *)a)->first - (*(Trunk *const *)b)->first;
}

/* Each takes the innermost lane that is free. When none is, they share. */
static void assign_lanes(Arranger *self) {
  LS_LIST(Trunk *) trunks = {0};
  for (int i = 0; i < self->given->items.len; i++)
    LS_EACH (trunk, self->vertices[i].trunks)
      if (trunk->lane)
        ls_list_push(self->arena, &trunks, trunk);
  self->given->width = self->lanes_x;
  if (trunks.len == 0)
    return;
  qsort(trunks.items, trunks.len, sizeof(Trunk *), compare_trunks);
  int free_from[MAX_SIDE_LANES] = {0};
  self->lanes_x += ITEM_GAP - LANE_GAP;
  LS_EACH (trunk, trunks) {
    int lane = 0;
    while (lane < MAX_SIDE_LANES - 1 && free_from[lane] > trunk->first)
      lane++;
    free_from[lane] = trunk->last + 1;
    trunk->lane = lane + 1;
    self->given->width = fmax(self->given->width, self->lanes_x + trunk->lane * LANE_GAP);
  }
}

static double bottom_of(const Layer *layer) {
  return layer->top + layer->height;
}

/* Goes over to @x while it goes down to @y. */
static void bend(LsArena *arena, LsGraphCurve *curve, double x, double y) {
  LsGraphPoint from = ls_list_last(*curve);
  double middle = (from.y + y) / 2;
  ls_graph_curve_extend(arena, curve, (LsGraphPoint){from.x, middle}, (LsGraphPoint){x, middle},
                        (LsGraphPoint){x, y});
}

/* Goes over to @x and turns about, by way of a bulge of @depth. */
static void turn(LsArena *arena, LsGraphCurve *curve, double x, double depth) {
  LsGraphPoint from = ls_list_last(*curve);
  ls_graph_curve_extend(arena, curve, (LsGraphPoint){from.x, from.y + depth},
                        (LsGraphPoint){x, from.y + depth}, (LsGraphPoint){x, from.y});
}

static void route(const Arranger *self, LsLayerLink *link, const Trunk *trunk) {
  LsArena *arena = self->arena;
  const Vertex *from = &self->vertices[link->from], *to = &self->vertices[link->to];
  const Layer *first = &self->layers[from->layer], *last = &self->layers[to->layer];
  LsGraphBox source = self->given->items.items[link->from].box;
  double start = from->cell.x + link->from_offset, end = to->cell.x + link->to_offset;
  double lane = self->lanes_x + trunk->lane * LANE_GAP;
  LsGraphCurve *curve = &link->curve;
  ls_list_push(arena, curve, (LsGraphPoint){start, source.y + source.height});
  bend(arena, curve, start, bottom_of(first));
  if (is_threaded(self, link)) {
    for (const Layer *layer = first + 1; layer < last; layer++) {
      double x = trunk->thread.items[layer - first - 1]->x;
      bend(arena, curve, x, layer->top);
      bend(arena, curve, x, bottom_of(layer));
    }
  } else if (first < last) {
    bend(arena, curve, lane, first[1].top);
    bend(arena, curve, lane, bottom_of(last - 1));
  } else {
    turn(arena, curve, lane, LAYER_GAP / 2);
    bend(arena, curve, lane, last->top);
    turn(arena, curve, end, -LAYER_GAP / 2);
  }
  link->label.x = (ls_list_last(*curve).x + end) / 2;
  link->label.y = (bottom_of(last - 1) + last->top - link->label.height) / 2;
  self->given->width = fmax(self->given->width, link->label.x + link->label.width);
  bend(arena, curve, end, last->top);
  bend(arena, curve, end, self->given->items.items[link->to].box.y);
}

void ls_layers_arrange(LsArena *arena, LsLayers *layers) {
  if (layers->items.len == 0)
    return;
  Arranger self = {.arena = arena,
                   .given = layers,
                   .vertices = ls_new_array(arena, Vertex, layers->items.len),
                   .trunks = ls_new_array(arena, Trunk *, layers->links.len)};
  for (int i = 0; i < layers->links.len; i++) {
    ls_list_push(arena, &self.vertices[layers->links.items[i].from].outputs, i);
    self.vertices[layers->links.items[i].to].n_inputs++;
  }
  rank(&self);
  make_cells(&self);
  order(&self);
  place_across(&self);
  place_down(&self);
  assign_lanes(&self);
  for (int i = 0; i < layers->links.len; i++)
    route(&self, &layers->links.items[i], self.trunks[i]);
}
