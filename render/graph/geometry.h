/* Points, boxes and curves. The unit is a pixel at full size, and y runs downward. */
#pragma once

#include "ir/core/list.h"

typedef struct {
  double x, y;
} LsGraphPoint;

typedef struct {
  double x, y, width, height;
} LsGraphBox;

/* A start, then three points for each cubic Bézier segment. */
typedef LS_LIST(LsGraphPoint) LsGraphCurve;

LsGraphBox ls_graph_box_at(LsGraphPoint point);
LsGraphPoint ls_graph_box_centre(LsGraphBox box);
LsGraphBox ls_graph_box_grown(LsGraphBox box, double by);
LsGraphBox ls_graph_box_hull(LsGraphBox a, LsGraphBox b);
gboolean ls_graph_boxes_meet(LsGraphBox a, LsGraphBox b);

/* Whether the segment that starts at @points is a vertical line. */
gboolean ls_graph_segment_is_upright(const LsGraphPoint points[4]);

/* Adds a segment to a curve that has its start. Vertical lines in a row become one. */
void ls_graph_curve_extend(LsArena *arena, LsGraphCurve *curve, LsGraphPoint first_control,
                           LsGraphPoint second_control, LsGraphPoint end);
