/* Pairing statements, by the best evidence first: ids, links, equal subtrees, names, and last the
 * descendants that two statements share. */
#include "render/diff/align.h"
#include "render/diff/match.h"

#include <string.h>

/* Bounds on the search for a container's partner, which keep it linear in the program's size. */
enum {
  MAX_WITNESSES = 8,
  MAX_ANCESTORS = 64,
};

static gboolean is_free(const LsNode *node) {
  return !node->partner && node->kin.len == 0;
}

static void pair(LsNode *a, LsNode *b) {
  if (a && b && !a->partner && !b->partner && a->stmt->kind == b->stmt->kind) {
    a->partner = b;
    b->partner = a;
  }
}

static void relate(LsArena *arena, LsNode *a, LsNode *b) {
  if (!a || !b || a->stmt->kind != b->stmt->kind || ls_list_has(a->kin, b))
    return;
  ls_list_push(arena, &a->kin, b);
  ls_list_push(arena, &b->kin, a);
}

/* A link with no other at either end says that a node lives on under another id. */
static void match_by_history(LsMatching *matching, LsLinks links) {
  pair(matching->before->nodes.items[0], matching->after->nodes.items[0]);
  LS_EACH (node, matching->before->nodes)
    pair(node, ls_tree_node(matching->after, node->stmt->id));
  LS_EACH (link, links)
    relate(matching->arena, ls_tree_node(matching->before, link.from),
           ls_tree_node(matching->after, link.to));
  LS_EACH (node, matching->before->nodes) {
    LsNode *only = node->kin.len == 1 ? node->kin.items[0] : NULL;
    if (only && only->kin.len == 1) {
      pair(node, only);
      node->kin.len = only->kin.len = 0;
    }
  }
}

/* Nodes with equal keys are paired in program order. A key of 0 leaves a node out. */
typedef guint64 (*KeyFunc)(const LsNode *node);

typedef struct Waiting {
  guint64 key;
  LsNode *node;
  struct Waiting *next;
} Waiting;

static GHashTable *queue_by_key(LsArena *arena, LsNodes nodes, KeyFunc key_of) {
  GHashTable *queues = g_hash_table_new(g_int64_hash, g_int64_equal);
  for (int i = nodes.len - 1; i >= 0; i--) {
    guint64 key = is_free(nodes.items[i]) ? key_of(nodes.items[i]) : 0;
    if (!key)
      continue;
    Waiting *waiting = ls_new(arena, Waiting);
    *waiting = (Waiting){key, nodes.items[i], g_hash_table_lookup(queues, &key)};
    g_hash_table_insert(queues, &waiting->key, waiting);
  }
  return queues;
}

static void pair_subtrees(LsMatching *matching, const LsNode *a, const LsNode *b) {
  gboolean alike = a->subtree_hash == b->subtree_hash && a->end - a->index == b->end - b->index;
  for (int i = 0; i < (alike ? a->end - a->index : 1); i++)
    pair(matching->before->nodes.items[a->index + i], matching->after->nodes.items[b->index + i]);
}

static void match_by_key(LsMatching *matching, KeyFunc key_of) {
  g_autoptr(GHashTable) queues = queue_by_key(matching->arena, matching->after->nodes, key_of);
  LS_EACH (node, matching->before->nodes) {
    guint64 key = is_free(node) ? key_of(node) : 0;
    Waiting *waiting = key ? g_hash_table_lookup(queues, &key) : NULL;
    while (waiting && !is_free(waiting->node))
      waiting = waiting->next;
    if (waiting) {
      pair_subtrees(matching, node, waiting->node);
      g_hash_table_insert(queues, &waiting->key, waiting);
    }
  }
}

/* The same for both of a pair. */
static guint64 pair_key(const LsNode *node) {
  return GPOINTER_TO_SIZE(node) ^ GPOINTER_TO_SIZE(node->partner);
}

static guint64 key_in_block(const LsNode *node, guint64 key) {
  return node->block->partner ? ls_mix(pair_key(node->block), key) : 0;
}

static guint64 block_name_key(const LsNode *node) {
  const char *name = ls_node_is(node, LS_STMT_BLOCK) ? node->stmt->block.name : NULL;
  return ls_hash_text(name);
}

static guint64 nest_key(const LsNode *node) {
  return ls_node_is_leaf(node) ? 0 : key_in_block(node, node->subtree_hash);
}

static guint64 leaf_key(const LsNode *node) {
  return ls_node_is_leaf(node) ? key_in_block(node, node->own_hash) : 0;
}

static guint64 target_key(const LsNode *node) {
  if (!ls_node_is(node, LS_STMT_STORE))
    return 0;
  return key_in_block(node, ls_hash_stem(node->stmt->store.buffer->name));
}

static guint64 leaf_anywhere_key(const LsNode *node) {
  return ls_node_is_leaf(node) ? node->own_hash : 0;
}

/* The root is no evidence: in a lowered program, everything lies in it. */
static guint64 leaf_kind_key(const LsNode *node) {
  return ls_node_is_leaf(node) && node->block->parent ? key_in_block(node, node->stmt->kind) : 0;
}

static guint64 leaf_place_key(const LsNode *node) {
  gboolean placed = ls_node_is_leaf(node) && node->parent->partner;
  return placed ? ls_mix(pair_key(node->parent), node->stmt->kind) : 0;
}

/* The matched leaves in @node, or the first few of them. */
static LsNodes witnesses_of(const LsMatching *matching, const LsNode *node) {
  LsNodes found = {0};
  for (int i = node->index; i < node->end && found.len < MAX_WITNESSES; i++) {
    LsNode *inner = matching->before->nodes.items[i];
    if (ls_node_is_leaf(inner) && inner->partner)
      ls_list_push(matching->arena, &found, inner);
  }
  return found;
}

/* The free statements of @kind round the partners of @witnesses. */
static LsNodes candidates_round(LsArena *arena, LsNodes witnesses, LsStmtKind kind) {
  LsNodes found = {0};
  LS_EACH (witness, witnesses) {
    LsNode *outer = witness->partner->parent;
    for (int i = 0; outer && i < MAX_ANCESTORS; i++, outer = outer->parent)
      if (!outer->partner && ls_node_is(outer, kind) && !ls_list_has(found, outer))
        ls_list_push(arena, &found, outer);
  }
  return found;
}

/* Whether @part is in @name between separators, as `j` is in `j_0` and in `i.j.fused`. */
static gboolean is_named_after(const char *name, const char *part) {
  gsize length = strlen(part);
  for (const char *at = strstr(name, part); length > 0 && at; at = strstr(at + 1, part)) {
    gboolean starts = at == name || (strchr("_.", at[-1]) && strstr(at, "fused"));
    if (starts && at[length] && strchr("_.", at[length]))
      return TRUE;
  }
  return FALSE;
}

/* Where there are no links, the names that TVM gives tell of splits and fusions. */
static void infer_kin(LsMatching *matching, LsNode *loop) {
  LsNodes witnesses = witnesses_of(matching, loop), heirs = {0};
  const char *name = ls_stmt_name(loop->stmt);
  LsNodes candidates = candidates_round(matching->arena, witnesses, LS_STMT_LOOP);
  LS_EACH (candidate, candidates) {
    if (g_str_equal(ls_stmt_name(candidate->stmt), name))
      return;
    if (is_named_after(ls_stmt_name(candidate->stmt), name))
      ls_list_insert(matching->arena, &heirs, 0, candidate);
  }
  if (heirs.len == 1 && !strstr(ls_stmt_name(heirs.items[0]->stmt) + strlen(name), "fused"))
    return;
  LS_EACH (heir, heirs)
    relate(matching->arena, loop, heir);
}

static const char *defined_name(const LsStmt *stmt) {
  if (stmt->kind == LS_STMT_LET)
    return stmt->let.var->name;
  if (stmt->kind == LS_STMT_ALLOCATE || stmt->kind == LS_STMT_DECLARE)
    return stmt->buffer->name;
  return stmt->kind == LS_STMT_ATTR ? stmt->attr.key : ls_stmt_name(stmt);
}

/* How alike two headers are; 0 if nothing but their contents speaks for a match. A name that
 * differs only in its number is nearly as good as the same one, if that is nowhere to be found. */
static double header_likeness(const LsNode *a, const LsNode *b, gboolean name_is_gone) {
  const char *a_name = defined_name(a->stmt), *b_name = defined_name(b->stmt);
  double likeness = a->own_hash == b->own_hash ? 0.25 : 0;
  if (!a_name || (ls_node_is(a, LS_STMT_BLOCK) && a->height == b->height))
    likeness += 0.5;
  else if (ls_hash_stem(a_name) == ls_hash_stem(b_name))
    likeness += g_str_equal(a_name, b_name) ? 1 : name_is_gone ? 0.9 : 0.5;
  if (ls_node_is(a, LS_STMT_BLOCK) && likeness > 0)
    likeness += a->stmt->block.axes.len == b->stmt->block.axes.len;
  if (ls_node_is(a, LS_STMT_LOOP)) {
    likeness += a->stmt->loop.var == b->stmt->loop.var ? 10 : 0;
    likeness +=
        ls_hash_expr(a->stmt->loop.range.extent) == ls_hash_expr(b->stmt->loop.range.extent);
  }
  return likeness;
}

typedef struct {
  LsNode *a, *b;
  double score;
} Proposal;
typedef LS_LIST(Proposal) Proposals;

static void propose_partners(LsMatching *matching, LsNode *node, Proposals *proposals) {
  LsNodes witnesses = witnesses_of(matching, node);
  LsNodes candidates = candidates_round(matching->arena, witnesses, node->stmt->kind);
  gboolean name_is_gone = TRUE;
  LS_EACH (candidate, candidates)
    name_is_gone &= g_strcmp0(defined_name(candidate->stmt), defined_name(node->stmt)) != 0;
  LS_EACH (candidate, candidates) {
    double likeness = is_free(candidate) ? header_likeness(node, candidate, name_is_gone) : 0;
    if (likeness == 0)
      continue;
    int shared = 0;
    LS_EACH (witness, witnesses)
      shared += ls_node_contains(candidate, witness->partner);
    int a_size = node->end - node->index, b_size = candidate->end - candidate->index;
    int distance = MIN(ABS(node->depth - candidate->depth), ABS(node->height - candidate->height));
    double score = likeness + 2.0 * shared / witnesses.len +
                   0.5 * MIN(a_size, b_size) / MAX(a_size, b_size) - 0.15 * MIN(distance, 3);
    ls_list_push(matching->arena, proposals, (Proposal){node, candidate, score});
  }
}

static int compare_proposals(const void *first, const void *second) {
  const Proposal *p = first, *q = second;
  if (p->score != q->score)
    return p->score > q->score ? -1 : 1;
  return p->a != q->a ? p->a->index - q->a->index : p->b->index - q->b->index;
}

static void match_containers(LsMatching *matching) {
  Proposals proposals = {0};
  LS_EACH (node, matching->before->nodes)
    if (is_free(node) && !ls_node_is_leaf(node))
      propose_partners(matching, node, &proposals);
  if (proposals.len > 0)
    qsort(proposals.items, proposals.len, sizeof(Proposal), compare_proposals);
  LS_EACH (proposal, proposals)
    pair(proposal.a, proposal.b);
}

/* A store in another block is over other axes, so it is another store. */
static void part_strayed_leaves(LsMatching *matching) {
  LS_EACH (node, matching->before->nodes) {
    LsNode *partner = node->partner;
    if (partner && node->block && ls_node_is_leaf(node) && node->block->parent &&
        partner->block->parent && node->block->partner != partner->block)
      node->partner = partner->partner = NULL;
  }
}

void ls_match_statements(LsMatching *matching, LsLinks links) {
  static const KeyFunc keys[] = {
      nest_key, block_name_key, nest_key, leaf_key, target_key, leaf_kind_key, leaf_anywhere_key,
  };
  match_by_history(matching, links);
  for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
    match_by_key(matching, keys[i]);
  LS_EACH (node, matching->before->nodes)
    if (links.len == 0 && is_free(node) && ls_node_is(node, LS_STMT_LOOP))
      infer_kin(matching, node);
  match_containers(matching);
  part_strayed_leaves(matching);
  match_by_key(matching, nest_key);
  match_by_key(matching, leaf_place_key);
}
