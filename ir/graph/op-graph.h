/* Operator graphs: what Relax functions, AutoFuse dumps and sequences of library calls are read
 * into. A reader builds one, and after that it is only read. */
#pragma once

#include "ir/core/id.h"
#include "ir/core/source.h"

typedef enum {
  LS_OP_COMPUTE,
  LS_OP_INPUT,
  LS_OP_OUTPUT,
  LS_OP_CONSTANT,
  LS_OP_OPAQUE, /* something that was not understood, or whose code is not in the input */
} LsOpRole;

typedef struct {
  const char *key, *value;
} LsOpAttr;
typedef LS_LIST(LsOpAttr) LsOpAttrs;

/* Groups count from 1, so that a node's default is to be in none. */
#define LS_NO_OP_GROUP 0

typedef struct {
  LsId id;
  LsOpRole role;
  const char *name; /* finds the node in another step's graph, so it should be unique */
  const char *type; /* "Add", "call_tir", "pooling_forward" */
  LsOpAttrs attrs;
  LsStrings results;  /* a description of each, such as "float32[8, 64]" */
  const char *kernel; /* the loop function that it runs, or NULL */
  int group;
  LsSpan span;
} LsOpNode;

typedef enum {
  LS_OP_EDGE_DATA,
  LS_OP_EDGE_CONTROL,   /* only an order */
  LS_OP_EDGE_WORKSPACE, /* the backward operator @to gets what @from saved */
  LS_OP_EDGE_INTENDED,  /* it was meant to, and does not or may not */
} LsOpEdgeKind;

typedef struct {
  int from, to; /* positions in the graph's nodes */
  LsOpEdgeKind kind;
  int result;        /* which of @from's results a data edge carries */
  const char *label; /* or NULL */
  const char *fault; /* why the edge is wrong, or NULL */
} LsOpEdge;

/* A function, a subgraph or a fused kernel. */
typedef struct {
  LsId id;
  const char *name;
  int parent; /* an earlier group */
  LsSpan span;
} LsOpGroup;

typedef struct {
  LsArena *arena; /* owns the graph; strings are borrowed, and must live as long */
  const char *name;
  LsOpAttrs attrs;
  LS_LIST(LsOpNode) nodes;
  LS_LIST(LsOpEdge) edges; /* those into one node are in the order of its operands */
  LS_LIST(LsOpGroup) groups;
} LsOpGraph;

LsOpGraph *ls_op_graph_new(LsArena *arena, const char *name);

/* An id of 0 gets a new one. A node's result is its position, and a group's is its number. */
int ls_op_graph_add_node(LsOpGraph *graph, LsOpNode node);
int ls_op_graph_add_group(LsOpGraph *graph, LsOpGroup group);
void ls_op_graph_add_edge(LsOpGraph *graph, LsOpEdge edge);

/* The graph as plain text, a line to a node and one to each edge that is not plain data. */
const char *ls_op_graph_listing(LsArena *arena, const LsOpGraph *graph);

/* Bytes [start, end) of a listing are the lines of the node at @node. */
typedef struct {
  int node;
  gsize start, end;
} LsOpPlace;
typedef LS_LIST(LsOpPlace) LsOpPlaces;

/* Also gives the @places of all nodes, in the order of the text. */
const char *ls_op_graph_listing_with_places(LsArena *arena, const LsOpGraph *graph,
                                            LsOpPlaces *places);

const char *ls_op_edge_kind_name(LsOpEdgeKind kind);
