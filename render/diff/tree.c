#include "render/diff/tree.h"

#include "ir/core/walk.h"
#include "render/diff/align.h"

#include <string.h>

guint64 ls_hash_stem(const char *name) {
  gsize length = strlen(name);
  while (length > 1 && (g_ascii_isdigit(name[length - 1]) || name[length - 1] == '_'))
    length--;
  return ls_hash_bytes(name, length);
}

static guint64 hash_type(LsType type) {
  return ls_mix(ls_mix(type.kind, type.bits), type.lanes);
}

/* A visitor that mixes one node, without its operands, into a hash. */
static gboolean mix_expr_node(const LsExpr *e, void *data) {
  guint64 *hash = data;
  *hash = ls_mix(*hash, ls_mix(e->kind, hash_type(e->type)));
  if (e->kind == LS_EXPR_LOAD)
    *hash = ls_mix(*hash, ls_hash_stem(e->buffer->name));
  else if (e->kind == LS_EXPR_CALL)
    *hash = ls_mix(*hash, ls_hash_text(e->name));
  else if (e->kind != LS_EXPR_VAR && e->args.len == 0)
    *hash = ls_mix(*hash, e->hash);
  return TRUE;
}

guint64 ls_hash_expr(const LsExpr *e) {
  guint64 hash = 0;
  ls_expr_walk(e, mix_expr_node, &hash);
  return hash;
}

guint64 ls_hash_buffer(const LsBuffer *buffer) {
  guint64 hash = ls_mix(hash_type(buffer->type), ls_hash_text(buffer->scope));
  LS_EACH (extent, buffer->shape)
    hash = ls_mix(hash, ls_hash_expr(extent));
  LS_EACH (stride, buffer->strides)
    hash = ls_mix(hash, ~ls_hash_expr(stride));
  LS_EACH (separator, buffer->axis_separators)
    hash = ls_mix(hash, separator);
  return hash;
}

static guint64 hash_annotations(LsAnnotations annotations) {
  guint64 sum = 0;
  LS_EACH (annotation, annotations)
    sum += ls_mix(ls_hash_text(annotation.key), ls_hash_expr(annotation.value));
  return sum;
}

/* What a statement holds besides expressions and other statements. */
static guint64 hash_details(const LsStmt *stmt) {
  switch (stmt->kind) {
  case LS_STMT_LOOP:
    return ls_mix(ls_mix(stmt->loop.kind, ls_hash_text(stmt->loop.thread)),
                  hash_annotations(stmt->loop.annotations));
  case LS_STMT_BLOCK:
    return ls_mix(ls_hash_text(stmt->block.name), hash_annotations(stmt->block.annotations));
  case LS_STMT_STORE:
    return ls_hash_stem(stmt->store.buffer->name);
  case LS_STMT_ALLOCATE:
  case LS_STMT_DECLARE:
    return ls_mix(ls_hash_stem(stmt->buffer->name), ls_hash_buffer(stmt->buffer));
  case LS_STMT_ATTR:
    return ls_hash_text(stmt->attr.key);
  case LS_STMT_OPAQUE:
    return ls_hash_text(stmt->text);
  default:
    return 0;
  }
}

static void add_buffer(LsArena *arena, LsTree *tree, const LsBuffer *buffer, LsNode *owner) {
  LsBufferNode *node = ls_new(arena, LsBufferNode);
  *node = (LsBufferNode){.buffer = buffer, .owner = owner};
  ls_list_push(arena, &tree->buffers, node);
  g_hash_table_insert(tree->buffers_by_id, GUINT_TO_POINTER(buffer->id), node);
}

static void add_buffers_of(LsArena *arena, LsTree *tree, LsNode *node) {
  const LsStmt *stmt = node->stmt;
  if (stmt->kind == LS_STMT_ALLOCATE || stmt->kind == LS_STMT_DECLARE)
    add_buffer(arena, tree, stmt->buffer, node);
  if (stmt->kind != LS_STMT_BLOCK)
    return;
  LS_EACH (buffer, stmt->block.allocations)
    add_buffer(arena, tree, buffer, node);
  LS_EACH (match, stmt->block.matches)
    add_buffer(arena, tree, match.buffer, node);
}

typedef struct {
  const LsTree *tree;
  LsNode *node;
} Hasher;

/* A loop's variable counts towards a subtree's hash by how far out the loop is. */
static gboolean hash_use(const LsExpr *e, void *data) {
  const Hasher *hasher = data;
  LsNode *node = hasher->node;
  const LsNode *loop = NULL;
  if (e->kind == LS_EXPR_VAR)
    loop = g_hash_table_lookup(hasher->tree->loops_by_var, GUINT_TO_POINTER(e->id));
  if (loop)
    node->subtree_hash = ls_mix(node->subtree_hash, node->depth - loop->depth);
  return mix_expr_node(e, &node->own_hash);
}

static LsNode *add_node(LsArena *arena, LsTree *tree, const LsStmt *stmt, LsNode *parent) {
  LsNode *node = ls_new(arena, LsNode);
  *node = (LsNode){.stmt = stmt, .parent = parent, .index = tree->nodes.len};
  if (parent) {
    node->block = ls_node_is(parent, LS_STMT_BLOCK) ? parent : parent->block;
    node->depth = parent->depth + 1;
  }
  node->own_hash = ls_mix(stmt->kind, hash_details(stmt));
  ls_stmt_walk_own_exprs(stmt, hash_use, &(Hasher){tree, node});
  node->subtree_hash = ls_mix(node->subtree_hash, node->own_hash);
  if (stmt->kind == LS_STMT_LOOP)
    g_hash_table_insert(tree->loops_by_var, GUINT_TO_POINTER(stmt->loop.var->id), node);
  ls_list_push(arena, &tree->nodes, node);
  g_hash_table_insert(tree->nodes_by_id, GUINT_TO_POINTER(stmt->id), node);
  add_buffers_of(arena, tree, node);
  return node;
}

static void add_subtree(LsArena *arena, LsTree *tree, const LsStmt *stmt, LsNode *parent) {
  LsNode *node = stmt->kind == LS_STMT_SEQ ? parent : add_node(arena, tree, stmt, parent);
  for (int i = 0; i < ls_stmt_n_children(stmt); i++)
    add_subtree(arena, tree, ls_stmt_child(stmt, i), node);
  node->end = tree->nodes.len;
  if (parent && node != parent) {
    parent->subtree_hash = ls_mix(parent->subtree_hash, node->subtree_hash);
    parent->height = MAX(parent->height, node->height + 1);
  }
}

LsTree *ls_tree_new(LsArena *arena, const LsFunc *func) {
  LsTree *tree = ls_new(arena, LsTree);
  *tree = (LsTree){.func = func,
                   .loops_by_var = ls_arena_table(arena, NULL, NULL),
                   .nodes_by_id = ls_arena_table(arena, NULL, NULL),
                   .buffers_by_id = ls_arena_table(arena, NULL, NULL)};
  LS_EACH (param, func->params)
    if (param.buffer)
      add_buffer(arena, tree, param.buffer, NULL);
  add_subtree(arena, tree, func->root, NULL);
  return tree;
}

LsNode *ls_tree_node(const LsTree *tree, LsId id) {
  return g_hash_table_lookup(tree->nodes_by_id, GUINT_TO_POINTER(id));
}

LsBufferNode *ls_tree_buffer(const LsTree *tree, LsId id) {
  return g_hash_table_lookup(tree->buffers_by_id, GUINT_TO_POINTER(id));
}
