/* Boxes in layers, with links that run downward between them. The work grows with the number of
 * boxes and links, and no faster, so it serves graphs that Graphviz would take minutes over. */
#pragma once

#include "render/graph/layout.h"

typedef enum {
  LS_PIN_NONE,
  LS_PIN_TOP,    /* where a link comes in from outside */
  LS_PIN_BOTTOM, /* where one goes out */
} LsLayerPin;

typedef struct {
  LsGraphBox box; /* its size is given, and its place is found */
  LsLayerPin pin;
} LsLayerItem;

/* A link leaves the bottom of one item and enters the top of another. Links that leave at one
 * point share their way for as long as they can. */
typedef struct {
  int from, to;
  double from_offset, to_offset; /* from the middle of the item */
  LsGraphBox label;              /* as the item's box; of no size if there is none */
  LsGraphCurve curve;            /* found */
} LsLayerLink;

typedef struct {
  LS_LIST(LsLayerItem) items;
  LS_LIST(LsLayerLink) links;
  double width, height; /* found */
} LsLayers;

void ls_layers_arrange(LsArena *arena, LsLayers *layers);
