/* Each group is laid out by itself, innermost first, and is then one box in the group round it.
 * An edge is a chain of legs, one in each group that it passes, which meet at ports on the frames.
 * All edges from one node share their ports. */
#include "app/layout/nested.h"

#include "app/layout/layers.h"
#include "render/draw/ruler.h"

#include <math.h>

#define FRAME_MARGIN 14.0
#define ARROW_ROOM 7.0
#define MAX_INLET_SPACING 14.0
#define NO_PORT (-1)

typedef struct {
  LsLayers layers;
  LS_LIST(struct Leg *) legs; /* for each link */
  int depth;
  int item;          /* in the group round it */
  LsGraphBox title;  /* its size */
  LsGraphPoint home; /* of its layers, in the picture */
} Group;

/* Where a leg starts or ends: at an item, and if that is a group, at one of its ports. */
typedef struct {
  int item;
  int group, port;
} End;

typedef struct Leg {
  int group, link;
  End from, to;
  gboolean is_last;
} Leg;
typedef LS_LIST(Leg *) Legs;

typedef struct {
  LsArena *arena;
  const LsPicture *picture;
  Group *groups; /* by number; the first is the whole picture */
  int *items;    /* for each node, in its group */
  Legs *ways;    /* for each edge */
  GHashTable *ports;
} Nester;

static int parent_of(const Nester *self, int group) {
  return self->picture->groups.items[group - 1].parent;
}

static int add_item(const Nester *self, int group, LsLayerItem item) {
  LsLayers *layers = &self->groups[group].layers;
  ls_list_push(self->arena, &layers->items, item);
  return layers->items.len - 1;
}

/* The item by which the edges from node @source enter or leave @group. Which of the two follows
 * from whether the node is inside. */
static int port_for(const Nester *self, int group, int source, LsLayerPin pin) {
  gint64 key = (gint64)group * self->picture->nodes.len + source;
  void *port;
  if (!g_hash_table_lookup_extended(self->ports, &key, NULL, &port)) {
    port = GINT_TO_POINTER(add_item(self, group, (LsLayerItem){.pin = pin}));
    g_hash_table_insert(self->ports, ls_arena_copy(self->arena, &key, sizeof key), port);
  }
  return GPOINTER_TO_INT(port);
}

static Leg *add_leg(const Nester *self, int number, End from, End to) {
  Group *group = &self->groups[number];
  Leg *leg = ls_new(self->arena, Leg);
  *leg = (Leg){.group = number, .link = group->legs.len, .from = from, .to = to};
  ls_list_push(self->arena, &group->legs, leg);
  ls_list_push(self->arena, &group->layers.links, (LsLayerLink){.from = from.item, .to = to.item});
  return leg;
}

static void add_edge(const Nester *self, int position, LsGraphBox label) {
  const LsPictureEdge *edge = &self->picture->edges.items[position];
  int out = self->picture->nodes.items[edge->from].group;
  int in = self->picture->nodes.items[edge->to].group;
  End from = {self->items[edge->from], .port = NO_PORT};
  End to = {self->items[edge->to], .port = NO_PORT};
  Legs *way = &self->ways[position];
  int n_outward = 0;
  while (out != in) {
    gboolean leaves = self->groups[out].depth >= self->groups[in].depth;
    int *group = leaves ? &out : &in;
    End port = {port_for(self, *group, edge->from, leaves ? LS_PIN_BOTTOM : LS_PIN_TOP),
                .port = NO_PORT};
    ls_list_insert(self->arena, way, n_outward,
                   add_leg(self, *group, leaves ? from : port, leaves ? port : to));
    n_outward += leaves;
    *(leaves ? &from : &to) = (End){self->groups[*group].item, *group, port.item};
    *group = parent_of(self, *group);
  }
  ls_list_insert(self->arena, way, n_outward, add_leg(self, out, from, to));
  Leg *last = ls_list_last(*way);
  last->is_last = TRUE;
  self->groups[last->group].layers.links.items[last->link].label = label;
}

static double offset_of(const Nester *self, End end) {
  if (end.port == NO_PORT)
    return 0;
  const LsLayers *inner = &self->groups[end.group].layers;
  return inner->items.items[end.port].box.x - inner->width / 2;
}

/* The edges into a node end side by side, in the order of its operands. */
static void spread_inlets(const Nester *self, Group *group) {
  int *totals = ls_new_array(self->arena, int, group->layers.items.len);
  int *seen = ls_new_array(self->arena, int, group->layers.items.len);
  LS_EACH (leg, group->legs)
    totals[leg->to.item]++;
  LS_EACH (leg, group->legs) {
    int item = leg->to.item;
    double room = group->layers.items.items[item].box.width / (totals[item] + 1);
    if (leg->is_last)
      group->layers.links.items[leg->link].to_offset =
          (seen[item]++ - (totals[item] - 1) / 2.0) * fmin(room, MAX_INLET_SPACING);
  }
}

static LsGraphBox frame_size(const Group *group) {
  if (group->layers.items.len == 0)
    return (LsGraphBox){0};
  return (LsGraphBox){.width = fmax(group->layers.width, group->title.width) + 2 * FRAME_MARGIN,
                      .height = group->layers.height + group->title.height + FRAME_MARGIN / 2};
}

static void arrange_group(const Nester *self, int number) {
  Group *group = &self->groups[number];
  LS_EACH (leg, group->legs) {
    LsLayerLink *link = &group->layers.links.items[leg->link];
    link->from_offset = offset_of(self, leg->from);
    link->to_offset = offset_of(self, leg->to);
  }
  spread_inlets(self, group);
  ls_layers_arrange(self->arena, &group->layers);
  if (number != LS_NO_GROUP)
    self->groups[parent_of(self, number)].layers.items.items[group->item].box = frame_size(group);
}

static LsGraphBox at_home(const Group *group, LsGraphBox box) {
  return (LsGraphBox){box.x + group->home.x, box.y + group->home.y, box.width, box.height};
}

static LsGraphFrame place_frame(const Nester *self, int number) {
  Group *group = &self->groups[number];
  const Group *outer = &self->groups[parent_of(self, number)];
  if (group->layers.items.len == 0)
    return (LsGraphFrame){0};
  LsGraphBox frame = at_home(outer, outer->layers.items.items[group->item].box);
  group->home = (LsGraphPoint){frame.x + (frame.width - group->layers.width) / 2,
                               frame.y + frame.height - group->layers.height};
  return (LsGraphFrame){frame,
                        {frame.x + FRAME_MARGIN / 2, frame.y + FRAME_MARGIN / 2, group->title.width,
                         group->title.height}};
}

static LsGraphPoint point_at_home(const Group *group, LsGraphPoint point) {
  return (LsGraphPoint){point.x + group->home.x, point.y + group->home.y};
}

static LsGraphRoute join_legs(const Nester *self, Legs way, gboolean has_arrow) {
  LsGraphRoute route = {0};
  LS_EACH (leg, way) {
    const Group *group = &self->groups[leg->group];
    const LsLayerLink *link = &group->layers.links.items[leg->link];
    const LsGraphPoint *points = link->curve.items;
    LsGraphPoint start = point_at_home(group, points[0]);
    if (route.curve.len == 0)
      ls_list_push(self->arena, &route.curve, start);
    ls_graph_curve_extend(self->arena, &route.curve, ls_list_last(route.curve), start, start);
    for (int i = 1; i < link->curve.len; i += 3)
      ls_graph_curve_extend(self->arena, &route.curve, point_at_home(group, points[i]),
                            point_at_home(group, points[i + 1]),
                            point_at_home(group, points[i + 2]));
    route.label = at_home(group, link->label);
  }
  route.tip = ls_list_last(route.curve);
  if (has_arrow && route.curve.len > 1) {
    LsGraphPoint *end = &ls_list_last(route.curve);
    end->y -= ARROW_ROOM;
    end[-1].y = fmin(end[-1].y, end->y);
  }
  return route;
}

static void measure(const Nester *self) {
  const LsPicture *picture = self->picture;
  g_autoptr(LsRuler) ruler = ls_ruler_new();
  for (int i = 0; i < picture->nodes.len; i++) {
    const LsPictureNode *node = &picture->nodes.items[i];
    self->items[i] = add_item(self, node->group, (LsLayerItem){ls_ruler_size_node(ruler, node)});
  }
  for (int i = 1; i <= picture->groups.len; i++) {
    Group *group = &self->groups[i];
    group->depth = self->groups[parent_of(self, i)].depth + 1;
    group->item = add_item(self, parent_of(self, i), (LsLayerItem){0});
    group->title = ls_ruler_size_title(ruler, picture->groups.items[i - 1].title);
  }
  for (int i = 0; i < picture->edges.len; i++)
    add_edge(self, i, ls_ruler_size_label(ruler, &picture->edges.items[i]));
}

LsGraphLayout *ls_nested_lay_out(LsArena *arena, const LsPicture *picture) {
  g_autoptr(GHashTable) ports = g_hash_table_new(g_int64_hash, g_int64_equal);
  Nester self = {.arena = arena,
                 .picture = picture,
                 .groups = ls_new_array(arena, Group, picture->groups.len + 1),
                 .items = ls_new_array(arena, int, picture->nodes.len),
                 .ways = ls_new_array(arena, Legs, picture->edges.len),
                 .ports = ports};
  measure(&self);
  for (int i = picture->groups.len; i >= 0; i--)
    arrange_group(&self, i);

  LsGraphLayout *layout = ls_new(arena, LsGraphLayout);
  layout->width = self.groups[LS_NO_GROUP].layers.width;
  layout->height = self.groups[LS_NO_GROUP].layers.height;
  for (int i = 1; i <= picture->groups.len; i++)
    ls_list_push(arena, &layout->groups, place_frame(&self, i));
  for (int i = 0; i < picture->nodes.len; i++) {
    const Group *group = &self.groups[picture->nodes.items[i].group];
    ls_list_push(arena, &layout->nodes,
                 at_home(group, group->layers.items.items[self.items[i]].box));
  }
  for (int i = 0; i < picture->edges.len; i++)
    ls_list_push(arena, &layout->edges,
                 join_legs(&self, self.ways[i], picture->edges.items[i].kind == LS_EDGE_FLOW));
  return layout;
}
