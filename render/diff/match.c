/* Buffers and variables are paired through the statements that declare and use them. Then each
 * node's fate can be read off the two trees. */
#include "render/diff/match.h"

#include "render/diff/align.h"

LsId ls_matching_follow(const LsMatching *matching, LsId id) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(matching->forward, GUINT_TO_POINTER(id)));
}

static gboolean pair_ids(LsMatching *matching, LsId a, LsId b) {
  if (ls_matching_follow(matching, a) ||
      g_hash_table_contains(matching->backward, GUINT_TO_POINTER(b)))
    return FALSE;
  g_hash_table_insert(matching->forward, GUINT_TO_POINTER(a), GUINT_TO_POINTER(b));
  g_hash_table_insert(matching->backward, GUINT_TO_POINTER(b), GUINT_TO_POINTER(a));
  return TRUE;
}

static void pair_buffers(LsMatching *matching, const LsBuffer *a, const LsBuffer *b) {
  if (!a || !b || !pair_ids(matching, a->id, b->id))
    return;
  LsBufferNode *old = ls_tree_buffer(matching->before, a->id);
  LsBufferNode *new = ls_tree_buffer(matching->after, b->id);
  if (old && new) {
    old->partner = new;
    new->partner = old;
  }
  for (int i = 0; i < MIN(a->shape.len, b->shape.len); i++)
    if (a->shape.items[i]->kind == LS_EXPR_VAR && b->shape.items[i]->kind == LS_EXPR_VAR)
      pair_ids(matching, a->shape.items[i]->id, b->shape.items[i]->id);
}

static void pair_axes(LsMatching *matching, LsAxes a, LsAxes b) {
  LS_EACH (old, a)
    LS_EACH (new, b)
      if (old.var == new.var)
        pair_ids(matching, old.var->id, new.var->id);
  for (int i = 0; a.len == b.len && i < a.len; i++)
    pair_ids(matching, a.items[i].var->id, b.items[i].var->id);
  LS_EACH (old, a)
    LS_EACH (new, b)
      if (g_str_equal(old.var->name, new.var->name))
        pair_ids(matching, old.var->id, new.var->id);
}

static void pair_definitions(LsMatching *matching, const LsStmt *a, const LsStmt *b) {
  pair_ids(matching, a->id, b->id);
  if (a->kind == LS_STMT_LOOP)
    pair_ids(matching, a->loop.var->id, b->loop.var->id);
  else if (a->kind == LS_STMT_LET)
    pair_ids(matching, a->let.var->id, b->let.var->id);
  else if (a->kind == LS_STMT_ALLOCATE || a->kind == LS_STMT_DECLARE)
    pair_buffers(matching, a->buffer, b->buffer);
  if (a->kind != LS_STMT_BLOCK)
    return;
  pair_axes(matching, a->block.axes, b->block.axes);
  for (int i = 0; a->block.matches.len == b->block.matches.len && i < a->block.matches.len; i++)
    pair_buffers(matching, a->block.matches.items[i].buffer, b->block.matches.items[i].buffer);
}

static void pair_params(LsMatching *matching, LsParams a, LsParams b) {
  for (int i = 0; a.len == b.len && i < a.len; i++) {
    pair_ids(matching, a.items[i].var->id, b.items[i].var->id);
    pair_buffers(matching, a.items[i].buffer, b.items[i].buffer);
  }
}

static void pair_buffers_by_name(LsMatching *matching) {
  g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
  LS_EACH (node, matching->after->buffers)
    if (!node->partner && !g_hash_table_contains(by_name, node->buffer->name))
      g_hash_table_insert(by_name, (char *)node->buffer->name, (void *)node->buffer);
  LS_EACH (node, matching->before->buffers)
    pair_buffers(matching, node->buffer, g_hash_table_lookup(by_name, node->buffer->name));
}

static void match_names(LsMatching *matching) {
  LS_EACH (node, matching->before->buffers) {
    const LsBufferNode *same = ls_tree_buffer(matching->after, node->buffer->id);
    pair_buffers(matching, node->buffer, same ? same->buffer : NULL);
  }
  pair_params(matching, matching->before->func->params, matching->after->func->params);
  LS_EACH (node, matching->before->nodes)
    if (node->partner)
      pair_definitions(matching, node->stmt, node->partner->stmt);
  pair_buffers_by_name(matching);
  LS_EACH (node, matching->before->nodes)
    if (node->partner && ls_node_is(node, LS_STMT_STORE))
      pair_buffers(matching, node->stmt->store.buffer, node->partner->stmt->store.buffer);
}

/* Lets and declarations nest in the IR, but read as a sequence. */
static gboolean opens_suite(const LsNode *node) {
  return !ls_node_is(node, LS_STMT_LET) && !ls_node_is(node, LS_STMT_ALLOCATE) &&
         !ls_node_is(node, LS_STMT_DECLARE);
}

/* For each node, a hash of the set of matched statements round it, up to a matched block. So a
 * split moves nothing, and a reorder moves the loops but not what they hold. */
static guint64 *hash_surroundings(LsArena *arena, const LsTree *tree) {
  guint64 *hashes = ls_new_array(arena, guint64, tree->nodes.len);
  LS_EACH (node, ls_list_slice(tree->nodes, 1, tree->nodes.len)) {
    const LsNode *parent = node->parent;
    guint64 hash = hashes[parent->index];
    if (parent->partner && opens_suite(parent)) {
      guint64 pair = ls_mix(0, GPOINTER_TO_SIZE(parent) ^ GPOINTER_TO_SIZE(parent->partner));
      hash = ls_node_is(parent, LS_STMT_BLOCK) ? pair : hash + pair;
    }
    hashes[node->index] = hash;
  }
  return hashes;
}

static void classify_statements(LsMatching *matching) {
  const guint64 *old = hash_surroundings(matching->arena, matching->before);
  const guint64 *new = hash_surroundings(matching->arena, matching->after);
  LS_EACH (node, matching->after->nodes)
    node->change = node->partner ? LS_CHANGE_NONE : LS_CHANGE_INSERTED;
  LS_EACH (node, matching->before->nodes) {
    if (!node->partner)
      node->change = LS_CHANGE_REMOVED;
    else if (old[node->index] != new[node->partner->index])
      node->change = node->partner->change = LS_CHANGE_MOVED;
    else if (ls_node_is(node, LS_STMT_LOOP) && node->own_hash != node->partner->own_hash)
      node->change = node->partner->change = LS_CHANGE_CHANGED;
  }
}

static void classify_buffers(LsMatching *matching) {
  LS_EACH (node, matching->after->buffers)
    node->change = node->partner ? LS_CHANGE_NONE : LS_CHANGE_INSERTED;
  LS_EACH (node, matching->before->buffers) {
    if (!node->partner)
      node->change = LS_CHANGE_REMOVED;
    else if (ls_hash_buffer(node->buffer) != ls_hash_buffer(node->partner->buffer))
      node->change = node->partner->change = LS_CHANGE_CHANGED;
    else if (node->owner && node->owner->change == LS_CHANGE_MOVED && !opens_suite(node->owner))
      node->change = node->partner->change = LS_CHANGE_MOVED;
  }
}

LsMatching *ls_match_funcs(LsArena *arena, const LsFunc *before, const LsFunc *after,
                           LsLinks links) {
  LsMatching *matching = ls_new(arena, LsMatching);
  *matching = (LsMatching){arena, ls_tree_new(arena, before), ls_tree_new(arena, after),
                           ls_arena_table(arena, NULL, NULL), ls_arena_table(arena, NULL, NULL)};
  ls_match_statements(matching, links);
  match_names(matching);
  classify_statements(matching);
  classify_buffers(matching);
  return matching;
}
