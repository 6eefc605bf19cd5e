#include "render/graph/geometry.h"

#include <math.h>

#define TOLERANCE 1e-6

LsGraphBox ls_graph_box_at(LsGraphPoint point) {
  return (LsGraphBox){point.x, point.y, 0, 0};
}

LsGraphPoint ls_graph_box_centre(LsGraphBox box) {
  return (LsGraphPoint){box.x + box.width / 2, box.y + box.height / 2};
}

LsGraphBox ls_graph_box_grown(LsGraphBox box, double by) {
  return (LsGraphBox){box.x - by, box.y - by, box.width + 2 * by, box.height + 2 * by};
}

LsGraphBox ls_graph_box_hull(LsGraphBox a, LsGraphBox b) {
  double x = MIN(a.x, b.x), y = MIN(a.y, b.y);
  return (LsGraphBox){x, y, MAX(a.x + a.width, b.x + b.width) - x,
                      MAX(a.y + a.height, b.y + b.height) - y};
}

gboolean ls_graph_boxes_meet(LsGraphBox a, LsGraphBox b) {
  return a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height &&
         b.y <= a.y + a.height;
}

gboolean ls_graph_segment_is_upright(const LsGraphPoint points[4]) {
  for (int i = 1; i < 4; i++)
    if (fabs(points[i].x - points[0].x) > TOLERANCE)
      return FALSE;
  return TRUE;
}

void ls_graph_curve_extend(LsArena *arena, LsGraphCurve *curve, LsGraphPoint first_control,
                           LsGraphPoint second_control, LsGraphPoint end) {
  LsGraphPoint segment[4] = {ls_list_last(*curve), first_control, second_control, end};
  if (ls_graph_segment_is_upright(segment)) {
    if (fabs(end.y - segment[0].y) <= TOLERANCE)
      return;
    if (curve->len >= 4 && ls_graph_segment_is_upright(&curve->items[curve->len - 4]))
      curve->len -= 3;
    segment[1] = ls_list_last(*curve);
    segment[2] = end;
  }
  for (int i = 1; i < 4; i++)
    ls_list_push(arena, curve, segment[i]);
}
