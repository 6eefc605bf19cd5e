/* Where the parts of a picture stand. */
#pragma once

#include "render/graph/box-index.h"
#include "render/graph/picture.h"

typedef struct {
  LsGraphCurve curve;
  LsGraphPoint tip; /* of the arrow, or the curve's end if there is none */
  LsGraphBox label;
  gboolean descends; /* no point of the curve is above the one before it; set with the index */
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
  const LsBoxIndex *node_index, *edge_index;
} LsGraphLayout;

/* Makes the indices, which drawing and the calls below need. */
void ls_graph_layout_index(LsArena *arena, LsGraphLayout *layout);

/* The id of the node at @point, or of the group whose title is there; else 0. */
LsId ls_graph_id_at(const LsPicture *picture, const LsGraphLayout *layout, LsGraphPoint point);

/* The box of the node with @id, or the title of the group with it. FALSE if there is neither. */
gboolean ls_graph_locate(const LsPicture *picture, const LsGraphLayout *layout, LsId id,
                         LsGraphBox *box);
