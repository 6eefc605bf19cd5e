/* Pairing the operators of two graphs that share no history. Passes renumber names freely, so
 * operators are known by what they do and by what they are connected to, and last by name. */
#pragma once

#include "render/diff/diff.h"

typedef LS_LIST(const LsOpEdge *) LsOpEdges;

/* The arrays have an item for each node. */
typedef struct {
  const LsOpGraph *graph;
  LsOpEdges *inputs, *outputs;
  int *partners; /* positions in the other graph, or -1 */
} LsGraphSide;

typedef struct {
  LsGraphSide before, after;
  /* For each node of @after. It has changed if its type, attributes, results or operands have,
   * and has moved if it is in another function or subgraph. */
  LsChange *changes;
} LsGraphMatch;

const LsGraphMatch *ls_match_graphs(LsArena *arena, const LsOpGraph *before,
                                    const LsOpGraph *after);

/* The position of the operand of @node that the @length bytes at @word name, or -1. A text names
 * operands in their order as a rule, so the search starts at *@next, which is 0 at first. */
int ls_graph_operand_named(const LsGraphSide *side, int node, const char *word, int length,
                           int *next);

/* The length of the name or word that @text starts with; 0 at a space, bracket, comma or `=`. */
int ls_graph_word_length(const char *text);
