#include "render/graph/excerpt.h"

#include "render/diff/graph-diff.h"
#include "render/diff/search.h"
#include "render/graph/grouping.h"

enum {
  /* An opened picture is this large at most, unless a group is all that there is to see. */
  OPENING_BUDGET = 60,
  MAX_TYPES_NAMED = 2,
  REACH = 2,
  LEFT_OUT = -1,
};

/* What a group holds. */
typedef struct {
  int n_members; /* nodes and groups directly in it */
  int n_nodes;   /* at any depth, as the rest */
  int marks[LS_GRAPH_MARK_CHANGED + 1];
  int n_faults;
} Tally;

static int parent_of(const LsPicture *picture, int group) {
  return picture->groups.items[group - 1].parent;
}

static Tally *tally_groups(LsArena *arena, const LsPicture *picture) {
  Tally *tallies = ls_new_array(arena, Tally, picture->groups.len + 1);
  LS_EACH (node, picture->nodes) {
    Tally *tally = &tallies[node.group];
    tally->n_members++;
    tally->n_nodes++;
    tally->marks[node.mark]++;
    tally->n_faults += node.fault != NULL;
  }
  for (int group = picture->groups.len; group > 0; group--) {
    Tally *outer = &tallies[parent_of(picture, group)];
    outer->n_members++;
    outer->n_nodes += tallies[group].n_nodes;
    outer->n_faults += tallies[group].n_faults;
    for (gsize mark = 0; mark < G_N_ELEMENTS(outer->marks); mark++)
      outer->marks[mark] += tallies[group].marks[mark];
  }
  return tallies;
}

static gboolean is_notable(const Tally *tally) {
  return tally->n_faults > 0 || tally->marks[LS_GRAPH_MARK_NONE] < tally->n_nodes;
}

gboolean *ls_picture_choose_open_groups(LsArena *arena, const LsPicture *picture) {
  const Tally *tallies = tally_groups(arena, picture);
  gboolean *open = ls_new_array(arena, gboolean, picture->groups.len + 1);
  gboolean is_small = picture->nodes.len <= LS_SURVEYABLE_NODES;
  int shown = tallies[LS_NO_GROUP].n_members;
  open[LS_NO_GROUP] = TRUE;
  for (int group = 1; group <= picture->groups.len; group++) {
    const Tally *tally = &tallies[group];
    gboolean is_most = 2 * tally->n_nodes > picture->nodes.len;
    gboolean fits = is_notable(tally) && shown + tally->n_members <= OPENING_BUDGET;
    gboolean is_gone = tally->marks[LS_GRAPH_MARK_REMOVED] == tally->n_nodes;
    open[group] = open[parent_of(picture, group)] && !is_gone &&
                  (is_small || is_most || fits || tally->n_faults > 0);
    shown += open[group] ? tally->n_members - 1 : 0;
  }
  return open;
}

void ls_picture_open_group(const LsPicture *picture, gboolean *open, int group) {
  for (; group != LS_NO_GROUP; group = parent_of(picture, group))
    open[group] = TRUE;
}

static int keep_node(LsPicture *excerpt, LsPictureNode node) {
  ls_list_push(excerpt->arena, &excerpt->nodes, node);
  return excerpt->nodes.len - 1;
}

static LsPicture *new_excerpt(LsArena *arena, const LsPicture *picture) {
  LsPicture *excerpt = ls_picture_new(arena, picture->title);
  excerpt->ordered = picture->ordered;
  excerpt->folds = picture->folds;
  return excerpt;
}

static int add_folded_group(LsPicture *excerpt, const LsPictureGroup *group, const Tally *tally,
                            int outer) {
  LsArena *arena = excerpt->arena;
  LsPictureNode node = {.id = group->id,
                        .shape = LS_SHAPE_GROUP,
                        .title = ls_format(arena, "▸ %s", group->title),
                        .group = outer,
                        .fault = tally->n_faults > 0 ? "the problem is in here" : NULL};
  const char *count = ls_format(arena, "%d node%s", tally->n_nodes, tally->n_nodes == 1 ? "" : "s");
  for (LsGraphMark mark = LS_GRAPH_MARK_ADDED; mark <= LS_GRAPH_MARK_CHANGED; mark++)
    if (tally->marks[mark] > 0) {
      count = ls_format(arena, "%s  %s%d", count, ls_graph_mark_sign(mark), tally->marks[mark]);
      node.mark = tally->marks[mark] == tally->n_nodes ? mark : LS_GRAPH_MARK_CHANGED;
    }
  node.details = LS_LIST_OF(LsStrings, count);
  return ls_picture_add_node(excerpt, node);
}

/* Edges to or from a folded group are drawn once, and keep only a mark that they all have. */
static void fold_edges(LsPicture *excerpt, const LsPicture *picture, const int *positions) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  g_autoptr(GHashTable) drawn = g_hash_table_new(g_int64_hash, g_int64_equal);
  LS_EACH (edge, picture->edges) {
    edge.from = positions[edge.from];
    edge.to = positions[edge.to];
    if (excerpt->nodes.items[edge.from].shape == LS_SHAPE_GROUP ||
        excerpt->nodes.items[edge.to].shape == LS_SHAPE_GROUP) {
      gint64 key = (gint64)edge.from * excerpt->nodes.len + edge.to;
      void *twin;
      if (edge.from == edge.to)
        continue;
      if (g_hash_table_lookup_extended(drawn, &key, NULL, &twin)) {
        LsPictureEdge *kept = &excerpt->edges.items[GPOINTER_TO_INT(twin)];
        kept->mark = kept->mark == edge.mark ? edge.mark : LS_GRAPH_MARK_NONE;
        kept->fault = kept->fault ? kept->fault : edge.fault;
        continue;
      }
      g_hash_table_insert(drawn, ls_arena_copy(scratch, &key, sizeof key),
                          GINT_TO_POINTER(excerpt->edges.len));
      edge.label = NULL;
    }
    ls_list_push(excerpt->arena, &excerpt->edges, edge);
  }
}

/* Adds a line such as "9 matmul, 3 add" to each folded group. */
static void name_commonest_types(LsPicture *excerpt, const LsPicture *picture,
                                 const int *positions) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  LsStrings *types = ls_new_array(scratch, LsStrings, excerpt->nodes.len);
  for (int i = 0; i < picture->nodes.len; i++) {
    const LsPictureNode *node = &picture->nodes.items[i];
    if (node->shape == LS_SHAPE_OPERATION && node->aside &&
        excerpt->nodes.items[positions[i]].shape == LS_SHAPE_GROUP)
      ls_list_push(scratch, &types[positions[i]], node->aside);
  }
  for (int i = 0; i < excerpt->nodes.len; i++)
    if (types[i].len > 0)
      ls_list_push(excerpt->arena, &excerpt->nodes.items[i].details,
                   ls_count_types(excerpt->arena, types[i], MAX_TYPES_NAMED, ""));
}

LsPicture *ls_picture_fold(LsArena *arena, const LsPicture *picture, const gboolean *open) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  LsPicture *excerpt = new_excerpt(arena, picture);
  const Tally *tallies = tally_groups(scratch, picture);
  struct {
    gboolean is_hidden;
    int place; /* its number in the excerpt, or else the position of the node that hides it */
  } *groups = ls_arena_alloc(scratch, (picture->groups.len + 1) * sizeof *groups);
  for (int i = 1; i <= picture->groups.len; i++) {
    LsPictureGroup group = picture->groups.items[i - 1];
    groups[i] = groups[group.parent];
    if (groups[i].is_hidden)
      continue;
    group.parent = groups[i].place;
    groups[i].is_hidden = !open[i];
    if (open[i]) {
      group.title = ls_format(scratch, "▾ %s", group.title);
      groups[i].place = ls_picture_add_group(excerpt, group);
    } else {
      groups[i].place = add_folded_group(excerpt, &group, &tallies[i], group.parent);
    }
  }
  int *positions = ls_new_array(scratch, int, picture->nodes.len);
  for (int i = 0; i < picture->nodes.len; i++) {
    LsPictureNode node = picture->nodes.items[i];
    gboolean is_hidden = groups[node.group].is_hidden;
    node.group = groups[node.group].place;
    positions[i] = is_hidden ? node.group : keep_node(excerpt, node);
  }
  name_commonest_types(excerpt, picture, positions);
  fold_edges(excerpt, picture, positions);
  return excerpt;
}

/* Gives each node within REACH of one that has a distance its own, counted from 1. */
static void spread(const LsPicture *picture, int *distances, gboolean downstream) {
  for (int distance = 1; distance <= REACH; distance++)
    LS_EACH (edge, picture->edges) {
      int near = downstream ? edge.from : edge.to, far = downstream ? edge.to : edge.from;
      if (distances[near] == distance && distances[far] == 0)
        distances[far] = distance + 1;
    }
}

static void note_left_out(LsArena *arena, LsPictureNode *node, int count, const char *side) {
  if (count == 0)
    return;
  node->details = ls_list_copy(arena, node->details);
  ls_list_push(arena, &node->details, ls_format(arena, "%s %d more", side, count));
}

LsPicture *ls_picture_neighbourhood(LsArena *arena, const LsPicture *picture, LsIds centres) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  int count = picture->nodes.len;
  int *upstream = ls_new_array(scratch, int, count);
  int *downstream = ls_new_array(scratch, int, count);
  LS_EACH (id, centres) {
    int centre = ls_picture_find(picture, id);
    if (centre >= 0)
      upstream[centre] = downstream[centre] = 1;
  }
  spread(picture, upstream, FALSE);
  spread(picture, downstream, TRUE);

  LsPicture *excerpt = new_excerpt(arena, picture);
  int *positions = ls_new_array(scratch, int, count);
  for (int i = 0; i < count; i++) {
    LsPictureNode node = picture->nodes.items[i];
    node.group = LS_NO_GROUP;
    positions[i] = upstream[i] || downstream[i] ? keep_node(excerpt, node) : LEFT_OUT;
  }
  int *more_above = ls_new_array(scratch, int, excerpt->nodes.len);
  int *more_below = ls_new_array(scratch, int, excerpt->nodes.len);
  LS_EACH (edge, picture->edges) {
    edge.from = positions[edge.from];
    edge.to = positions[edge.to];
    if (edge.from != LEFT_OUT && edge.to != LEFT_OUT)
      ls_list_push(arena, &excerpt->edges, edge);
    else if (edge.from != LEFT_OUT)
      more_below[edge.from]++;
    else if (edge.to != LEFT_OUT)
      more_above[edge.to]++;
  }
  for (int i = 0; i < excerpt->nodes.len; i++) {
    note_left_out(arena, &excerpt->nodes.items[i], more_above[i], "↑");
    note_left_out(arena, &excerpt->nodes.items[i], more_below[i], "↓");
  }
  return excerpt;
}

static gboolean mentions(const LsPictureNode *node, const char *text) {
  LS_EACH (detail, node->details)
    if (ls_text_find(detail, text))
      return TRUE;
  return ls_text_find(node->key, text) || (node->aside && ls_text_find(node->aside, text));
}

LsIds ls_picture_search(LsArena *arena, const LsPicture *picture, const char *text) {
  LsIds found = {0};
  int n_exact = 0;
  LS_EACH (node, picture->nodes)
    if (node.id && *text && mentions(&node, text)) {
      gboolean is_exact = g_ascii_strcasecmp(node.key, text) == 0;
      ls_list_insert(arena, &found, is_exact ? n_exact++ : found.len, node.id);
    }
  return found;
}
