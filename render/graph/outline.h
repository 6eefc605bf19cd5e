/* What both pictures of a loop program are made from: its loops, its blocks and the statements
 * outside any innermost block, as a tree, and the buffers that the leaves touch. */
#pragma once

#include "ir/core/module.h"
#include "render/graph/picture.h"

typedef struct LsOutline LsOutline;
struct LsOutline {
  const LsStmt *stmt;
  const LsOutline *parent;
  LS_LIST(const LsOutline *) children;
  int depth;
  gboolean is_leaf;        /* it computes: an innermost block, a store or a call */
  LsRegions reads, writes; /* of a leaf; views are followed to the buffers that they show */
};
typedef LS_LIST(const LsOutline *) LsOutlines;

/* Returns the root, and lists the leaves in program order. */
const LsOutline *ls_outline_new(LsArena *arena, const LsFunc *func, LsOutlines *leaves);

/* The nodes that stand for these in a picture. */
LsPictureNode ls_outline_node(LsArena *arena, const LsOutline *item);
LsPictureNode ls_outline_buffer_node(LsArena *arena, const LsFunc *func, const LsBuffer *buffer);
