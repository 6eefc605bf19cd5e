#include "render/graph/layout.h"

gboolean ls_graph_boxes_meet(LsGraphBox a, LsGraphBox b) {
  return a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height &&
         b.y <= a.y + a.height;
}

static LsGraphBox box_at(LsGraphPoint point) {
  return (LsGraphBox){point.x, point.y, 0, 0};
}

static LsGraphBox hull(LsGraphBox a, LsGraphBox b) {
  double x = MIN(a.x, b.x), y = MIN(a.y, b.y);
  return (LsGraphBox){x, y, MAX(a.x + a.width, b.x + b.width) - x,
                      MAX(a.y + a.height, b.y + b.height) - y};
}

LsGraphBox ls_graph_route_bounds(const LsGraphRoute *route) {
  LsGraphBox bounds = box_at(route->tip);
  LS_EACH (point, route->curve)
    bounds = hull(bounds, box_at(point));
  return route->label.width > 0 ? hull(bounds, route->label) : bounds;
}

int ls_graph_node_at(const LsGraphLayout *layout, LsGraphPoint point) {
  for (int i = 0; i < layout->nodes.len; i++)
    if (ls_graph_boxes_meet(layout->nodes.items[i], box_at(point)))
      return i;
  return -1;
}

LsId ls_graph_id_at(const LsPicture *picture, const LsGraphLayout *layout, LsGraphPoint point) {
  int node = ls_graph_node_at(layout, point);
  if (node >= 0)
    return picture->nodes.items[node].id;
  for (int i = 0; i < layout->groups.len; i++)
    if (ls_graph_boxes_meet(layout->groups.items[i].title, box_at(point)))
      return picture->groups.items[i].id;
  return 0;
}
