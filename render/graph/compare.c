#include "render/graph/compare.h"

#include "render/diff/align.h"

#define UNPAIRED (-1)

/* One of the two pictures. */
typedef struct {
  const LsPicture *picture;
  int *partners; /* for each node, its position in the other picture */
  int *parents;  /* for each node, the one that it is nested in, or -1 */
} Side;

static Side new_side(LsArena *arena, const LsPicture *picture) {
  int count = picture->nodes.len;
  Side side = {picture, ls_no_partners(arena, count), ls_no_partners(arena, count)};
  LS_EACH (edge, picture->edges)
    if (edge.kind != LS_EDGE_FLOW)
      side.parents[edge.to] = edge.from;
  return side;
}

/* The name under which a node looks for its partner; NULL if it does not look. */
typedef const char *(*Naming)(LsArena *arena, const LsPictureNode *node);

static const char *name_by_id(LsArena *arena, const LsPictureNode *node) {
  return node->id ? ls_format(arena, "%u", node->id) : NULL;
}

static const char *name_by_key(LsArena *arena, const LsPictureNode *node) {
  return ls_format(arena, "%d %s", node->shape, node->key);
}

/* Pairs the nodes that are still alone and have one name, first with first. */
static void pair_nodes(LsArena *arena, Side *before, Side *after, Naming naming) {
  g_autoptr(GHashTable) waiting =
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_queue_free);
  for (int i = 0; i < before->picture->nodes.len; i++) {
    const char *name = naming(arena, &before->picture->nodes.items[i]);
    if (!name || before->partners[i] != UNPAIRED)
      continue;
    if (!g_hash_table_contains(waiting, name))
      g_hash_table_insert(waiting, (char *)name, g_queue_new());
    g_queue_push_tail(g_hash_table_lookup(waiting, name), GINT_TO_POINTER(i));
  }
  for (int i = 0; i < after->picture->nodes.len; i++) {
    const char *name = naming(arena, &after->picture->nodes.items[i]);
    GQueue *namesakes = name ? g_hash_table_lookup(waiting, name) : NULL;
    if (after->partners[i] != UNPAIRED || !namesakes || g_queue_is_empty(namesakes))
      continue;
    after->partners[i] = GPOINTER_TO_INT(g_queue_pop_head(namesakes));
    before->partners[after->partners[i]] = i;
  }
}

/* The nodes round @node that both pictures have. A faulty schedule may nest in a circle. */
static GHashTable *paired_ancestors(const Side *side, int node) {
  GHashTable *ancestors = g_hash_table_new(NULL, NULL);
  int budget = side->picture->nodes.len;
  for (int up = side->parents[node]; up >= 0 && budget-- > 0; up = side->parents[up])
    if (side->partners[up] != UNPAIRED)
      g_hash_table_add(ancestors, GINT_TO_POINTER(up));
  return ancestors;
}

static gboolean has_moved(const Side *before, const Side *after, int node) {
  g_autoptr(GHashTable) then = paired_ancestors(before, after->partners[node]);
  g_autoptr(GHashTable) now = paired_ancestors(after, node);
  GHashTableIter iter;
  void *ancestor;
  g_hash_table_iter_init(&iter, now);
  while (g_hash_table_iter_next(&iter, &ancestor, NULL))
    if (!g_hash_table_remove(then, GINT_TO_POINTER(after->partners[GPOINTER_TO_INT(ancestor)])))
      return TRUE;
  return g_hash_table_size(then) > 0;
}

static gboolean same_text(const LsPictureNode *a, const LsPictureNode *b) {
  if (a->details.len != b->details.len || g_strcmp0(a->aside, b->aside) != 0)
    return FALSE;
  for (int i = 0; i < a->details.len; i++)
    if (!g_str_equal(a->details.items[i], b->details.items[i]))
      return FALSE;
  return g_str_equal(a->title, b->title);
}

static LsGraphMark node_mark(const Side *before, const Side *after, int node) {
  int partner = after->partners[node];
  if (partner == UNPAIRED)
    return LS_GRAPH_MARK_ADDED;
  if (has_moved(before, after, node))
    return LS_GRAPH_MARK_MOVED;
  if (!same_text(&before->picture->nodes.items[partner], &after->picture->nodes.items[node]))
    return LS_GRAPH_MARK_CHANGED;
  return LS_GRAPH_MARK_NONE;
}

static void mark_new_edges(LsArena *arena, LsPicture *picture, const Side *before) {
  g_autoptr(GHashTable) old = g_hash_table_new(g_int64_hash, g_int64_equal);
  gint64 stride = picture->nodes.len + 1;
  LS_EACH (edge, before->picture->edges) {
    gint64 key = before->partners[edge.from] * stride + before->partners[edge.to];
    g_hash_table_add(old, ls_arena_copy(arena, &key, sizeof key));
  }
  for (int i = 0; i < picture->edges.len; i++) {
    LsPictureEdge *edge = &picture->edges.items[i];
    if (!g_hash_table_contains(old, &(gint64){edge->from * stride + edge->to}))
      edge->mark = LS_GRAPH_MARK_ADDED;
  }
}

/* A node that stays is never drawn in its old nest as well, which would pull the tree out
 * of shape. */
static gboolean is_drawn_as_removed(const Side *before, const LsPictureEdge *edge) {
  return before->partners[edge->to] == UNPAIRED ||
         (edge->kind == LS_EDGE_FLOW && before->partners[edge->from] == UNPAIRED);
}

/* The group of the first neighbour that stays, so that a node that is gone folds away with it. */
static int *find_homes(LsArena *arena, const LsPicture *picture, const Side *before) {
  int *homes = ls_new_array(arena, int, before->picture->nodes.len);
  LS_EACH (edge, before->picture->edges) {
    int partner = before->partners[edge.from];
    if (homes[edge.to] == LS_NO_GROUP)
      homes[edge.to] = partner == UNPAIRED ? homes[edge.from] : picture->nodes.items[partner].group;
  }
  for (int i = before->picture->edges.len - 1; i >= 0; i--) {
    const LsPictureEdge *edge = &before->picture->edges.items[i];
    int partner = before->partners[edge->to];
    if (homes[edge->from] == LS_NO_GROUP)
      homes[edge->from] =
          partner == UNPAIRED ? homes[edge->to] : picture->nodes.items[partner].group;
  }
  return homes;
}

/* Nodes that have no such neighbour keep their old group, which is added for them. */
static void add_lost_groups(LsArena *arena, LsPicture *picture, const Side *before, int *homes) {
  const LsPicture *old = before->picture;
  int *copies = ls_new_array(arena, int, old->groups.len + 1);
  for (int i = 0; i < old->nodes.len; i++) {
    int partner = before->partners[i], group = old->nodes.items[i].group;
    if (partner != UNPAIRED && group != LS_NO_GROUP)
      copies[group] = picture->nodes.items[partner].group;
  }
  for (int i = 0; i < old->nodes.len; i++) {
    int group = old->nodes.items[i].group;
    if (before->partners[i] != UNPAIRED || homes[i] != LS_NO_GROUP || group == LS_NO_GROUP)
      continue;
    if (copies[group] == LS_NO_GROUP)
      copies[group] = ls_picture_add_group(
          picture, (LsPictureGroup){ls_id_new(), old->groups.items[group - 1].title});
    homes[i] = copies[group];
  }
}

static void add_removed(LsArena *arena, LsPicture *picture, const Side *before) {
  const LsPicture *old = before->picture;
  int *positions = ls_arena_copy(arena, before->partners, sizeof(int) * old->nodes.len);
  int *homes = picture->folds ? find_homes(arena, picture, before) : NULL;
  if (homes)
    add_lost_groups(arena, picture, before, homes);
  for (int i = 0; i < old->nodes.len; i++) {
    if (positions[i] != UNPAIRED)
      continue;
    LsPictureNode node = old->nodes.items[i];
    node.mark = LS_GRAPH_MARK_REMOVED;
    node.group = homes ? homes[i] : LS_NO_GROUP;
    node.fault = NULL;
    positions[i] = ls_picture_add_node(picture, node);
  }
  LS_EACH (edge, old->edges)
    if (is_drawn_as_removed(before, &edge))
      ls_picture_add_edge(picture, (LsPictureEdge){.from = positions[edge.from],
                                                   .to = positions[edge.to],
                                                   .kind = edge.kind,
                                                   .mark = LS_GRAPH_MARK_REMOVED});
}

void ls_picture_mark_changes(LsPicture *after, const LsPicture *before) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  Side old = new_side(scratch, before), new = new_side(scratch, after);
  pair_nodes(scratch, &old, &new, name_by_id);
  pair_nodes(scratch, &old, &new, name_by_key);
  for (int i = 0; i < after->nodes.len; i++)
    after->nodes.items[i].mark = node_mark(&old, &new, i);
  mark_new_edges(scratch, after, &old);
  add_removed(scratch, after, &old);
}

void ls_picture_mark_paired(LsPicture *after, const LsPicture *before, const int *partners) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  Side old = new_side(scratch, before);
  for (int i = 0; i < after->nodes.len; i++)
    if (partners[i] != UNPAIRED)
      old.partners[partners[i]] = i;
  mark_new_edges(scratch, after, &old);
  add_removed(scratch, after, &old);
}
