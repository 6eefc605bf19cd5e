/* One side of a diff: a function's statements and buffers, indexed and hashed for matching. */
#pragma once

#include "ir/core/module.h"
#include "render/diff/diff.h"

/* A statement. Sequences are left out; their members are children of the statement round them. */
typedef struct LsNode LsNode;
typedef LS_LIST(LsNode *) LsNodes;
struct LsNode {
  const LsStmt *stmt;
  LsNode *parent; /* NULL for the root */
  LsNode *block;  /* the nearest one round it; NULL for the root */
  int index, end; /* it and its descendants are nodes [index, end) of the tree */
  int depth, height;

  /* Hashes that are blind to the names of variables, and to the numbers that end names. */
  guint64 own_hash, subtree_hash;

  LsNode *partner; /* the same statement on the other side, or NULL */
  LsNodes kin;     /* what a split, fusion or the like made of it, or made it from */
  LsChange change;
};

typedef struct LsBufferNode LsBufferNode;
struct LsBufferNode {
  const LsBuffer *buffer;
  LsNode *owner; /* the statement that declares it; NULL for a parameter */
  LsBufferNode *partner;
  LsChange change;
};

typedef struct {
  const LsFunc *func;
  LsNodes nodes; /* in program order, the root first */
  LS_LIST(LsBufferNode *) buffers;
  GHashTable *nodes_by_id, *buffers_by_id, *loops_by_var;
} LsTree;

LsTree *ls_tree_new(LsArena *arena, const LsFunc *func);

/* NULL if there is none. */
LsNode *ls_tree_node(const LsTree *tree, LsId id);
LsBufferNode *ls_tree_buffer(const LsTree *tree, LsId id);

/* The same for `A_1` and `A_2`, and for `cse_var_1` and `cse_var_7`. */
guint64 ls_hash_stem(const char *name);
guint64 ls_hash_expr(const LsExpr *e);

/* Of its type, shape, scope and layout; not of its name. */
guint64 ls_hash_buffer(const LsBuffer *buffer);

static inline gboolean ls_node_is(const LsNode *node, LsStmtKind kind) {
  return node && node->stmt->kind == kind;
}

static inline gboolean ls_node_is_leaf(const LsNode *node) {
  return node->end == node->index + 1;
}

/* Whether @inner lies in @outer and is not @outer itself. */
static inline gboolean ls_node_contains(const LsNode *outer, const LsNode *inner) {
  return inner->index > outer->index && inner->index < outer->end;
}
