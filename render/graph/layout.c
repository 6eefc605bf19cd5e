#include "render/graph/layout.h"

/* A box that holds the curve, the arrow and the label. */
static LsGraphBox bounds_of(const LsGraphRoute *route) {
  LsGraphBox bounds = ls_graph_box_at(route->tip);
  LS_EACH (point, route->curve)
    bounds = ls_graph_box_hull(bounds, ls_graph_box_at(point));
  return route->label.width > 0 ? ls_graph_box_hull(bounds, route->label) : bounds;
}

static gboolean descends(LsGraphCurve curve) {
  for (int i = 1; i < curve.len; i++)
    if (curve.items[i].y < curve.items[i - 1].y)
      return FALSE;
  return TRUE;
}

void ls_graph_layout_index(LsArena *arena, LsGraphLayout *layout) {
  g_autofree LsGraphBox *bounds = g_new(LsGraphBox, layout->edges.len);
  for (int i = 0; i < layout->edges.len; i++) {
    LsGraphRoute *route = &layout->edges.items[i];
    route->descends = descends(route->curve);
    bounds[i] = bounds_of(route);
  }
  layout->edge_index = ls_box_index_new(arena, bounds, layout->edges.len);
  layout->node_index = ls_box_index_new(arena, layout->nodes.items, layout->nodes.len);
}

LsId ls_graph_id_at(const LsPicture *picture, const LsGraphLayout *layout, LsGraphPoint point) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  LsIntegers nodes = ls_box_index_find(scratch, layout->node_index, ls_graph_box_at(point));
  if (nodes.len > 0)
    return picture->nodes.items[nodes.items[0]].id;
  for (int i = 0; i < layout->groups.len; i++)
    if (ls_graph_boxes_meet(layout->groups.items[i].title, ls_graph_box_at(point)))
      return picture->groups.items[i].id;
  return 0;
}

gboolean ls_graph_locate(const LsPicture *picture, const LsGraphLayout *layout, LsId id,
                         LsGraphBox *box) {
  int node = ls_picture_find(picture, id), group = ls_picture_find_group(picture, id);
  if (node >= 0)
    *box = layout->nodes.items[node];
  else if (group != LS_NO_GROUP)
    *box = layout->groups.items[group - 1].title;
  return node >= 0 || group != LS_NO_GROUP;
}
