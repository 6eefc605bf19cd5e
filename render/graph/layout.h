/* Where the parts of a picture stand. The unit is a pixel at full size, and y runs downward. */
#pragma once

#include "render/graph/picture.h"

typedef struct {
  double x, y;
} LsGraphPoint;

typedef struct {
  double x, y, width, height;
} LsGraphBox;

typedef struct {
  LS_LIST(LsGraphPoint) curve; /* a start, then three points for each cubic Bézier segment */
  LsGraphPoint tip;            /* of the arrow, or the curve's end if there is none */
  LsGraphBox label;
} LsGraphRoute;

typedef struct {
  LsGraphBox frame, title;
} LsGraphFrame;

/* The lists run parallel to the picture's. */
typedef struct {
  double width, height;
  LS_LIST(LsGraphBox) nodes;
  LS_LIST(LsGraphRoute) edges;
  LS_LIST(LsGraphFrame) groups;
} LsGraphLayout;

/* The position of the node at @point, or -1. */
int ls_graph_node_at(const LsGraphLayout *layout, LsGraphPoint point);

/* The id of the node at @point, or of the group whose title is there; else 0. */
LsId ls_graph_id_at(const LsPicture *picture, const LsGraphLayout *layout, LsGraphPoint point);

gboolean ls_graph_boxes_meet(LsGraphBox a, LsGraphBox b);

/* A box that holds the curve, the arrow and the label. */
LsGraphBox ls_graph_route_bounds(const LsGraphRoute *route);
