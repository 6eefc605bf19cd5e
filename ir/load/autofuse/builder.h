/* Builds an operator graph whose nodes name their inputs, in any order. */
#pragma once

#include "ir/core/diag.h"
#include "ir/graph/op-graph.h"

typedef struct LsGraphBuilder LsGraphBuilder;

LsGraphBuilder *ls_graph_builder_new(LsOpGraph *graph);

/* The node's role follows from its type. It is valid until the next node is added. */
LsOpNode *ls_graph_builder_add(LsGraphBuilder *builder, LsOpNode node);

/* The newest node reads @result of the node called @name in its own group; -1 for an order only. */
void ls_graph_builder_link(LsGraphBuilder *builder, const char *name, int result);

/* Makes the edges. A name that no node has becomes an opaque node, with a warning. */
const LsOpGraph *ls_graph_builder_finish(LsGraphBuilder *builder, LsDiags *diags);

/* "float32" for `f32`, `float32` and `DT_FLOAT` alike. */
const char *ls_cann_type_name(LsArena *arena, const char *name);
