/* A picture is what a graph says, apart from where things stand and how they are painted.
 * Builders fill one in; layout, drawing, hit testing and export read nothing else. */
#pragma once

#include "ir/core/diag.h"

/* What a step did to a node or an edge. Each has a sign of its own as well as a colour. */
typedef enum {
  LS_GRAPH_MARK_NONE,
  LS_GRAPH_MARK_ADDED,
  LS_GRAPH_MARK_REMOVED,
  LS_GRAPH_MARK_MOVED,
  LS_GRAPH_MARK_CHANGED,
} LsGraphMark;

typedef enum {
  LS_SHAPE_OPERATION, /* computes: a block, a stage, an operator */
  LS_SHAPE_DATA,      /* a buffer or tensor that the program keeps to itself */
  LS_SHAPE_PORT,      /* an input or an output */
  LS_SHAPE_LOOP,      /* a loop, an axis or the root */
  LS_SHAPE_GROUP,     /* a group that is folded */
} LsShape;

typedef enum {
  LS_EDGE_FLOW,   /* data goes from one to the other */
  LS_EDGE_NEST,   /* @to lies inside @from */
  LS_EDGE_ATTACH, /* as NEST, where a schedule put it */
  LS_EDGE_HOLD,   /* as NEST, for storage */
} LsEdgeKind;

/* Groups count from 1, so that a node's default is to be in none. */
#define LS_NO_GROUP 0

typedef struct {
  LsId id; /* what a click selects, and what diagnostics label; may be 0 */
  LsShape shape;
  const char *title;
  const char *aside; /* follows the title on its line, quietly; or NULL */
  LsStrings details; /* further lines */
  const char *key;   /* finds the node in a picture whose ids are others; NULL for the title */
  int group;
  LsGraphMark mark;
  const char *fault; /* what a diagnostic says of it, or NULL */
} LsPictureNode;

typedef struct {
  int from, to; /* positions in the picture's nodes */
  LsEdgeKind kind;
  const char *label; /* or NULL */
  LsGraphMark mark;
  const char *fault; /* why the edge is wrong, or NULL */
} LsPictureEdge;

/* A frame round some nodes. */
typedef struct {
  LsId id;
  const char *title;
  int parent; /* an earlier group */
} LsPictureGroup;

typedef struct {
  LsArena *arena; /* owns the picture and its text */
  const char *title;
  gboolean ordered; /* the edges out of a node stay in order, from left to right */
  gboolean folds;   /* its groups are there to be folded, and cannot be selected */
  LS_LIST(LsPictureNode) nodes;
  LS_LIST(LsPictureEdge) edges;
  LS_LIST(LsPictureGroup) groups;
} LsPicture;

LsPicture *ls_picture_new(LsArena *arena, const char *title);

/* These copy the text, and shorten lines that are too long for a picture. A node's result is its
 * position, and a group's is its number. */
int ls_picture_add_node(LsPicture *picture, LsPictureNode node);
void ls_picture_add_edge(LsPicture *picture, LsPictureEdge edge);
int ls_picture_add_group(LsPicture *picture, LsPictureGroup group);

/* The position of the first node with @id, or -1. */
int ls_picture_find(const LsPicture *picture, LsId id);

/* The number of the first group with @id, or LS_NO_GROUP. */
int ls_picture_find_group(const LsPicture *picture, LsId id);

/* Gives the nodes that @diag labels their fault. */
void ls_picture_mark_faults(LsPicture *picture, const LsDiag *diag);

/* "added" and "+", and so on; "" for no mark. */
const char *ls_graph_mark_name(LsGraphMark mark);
const char *ls_graph_mark_sign(LsGraphMark mark);
