/* The surest evidence is used first: that two nodes have the same ancestry or the same posterity.
 * From each such pair the match grows along the edges, through nodes that do the same. What is left
 * is paired on weaker evidence, and the match grows again from each of those pairs. */
#include "render/diff/graph-match.h"

#include "render/diff/align.h"

#include <string.h>

enum {
  UNPAIRED = -1,
  NO_KEY = 0,
};

typedef struct {
  LsGraphSide *side;
  guint64 *labels;               /* what a node does, without any node's name */
  guint64 *ancestry, *posterity; /* its label, with those of all upstream or downstream */
} Side;

typedef struct {
  LsArena *arena;
  Side old, new;
  LsIntegers paired; /* old nodes, in the order of their pairing */
  int n_grown;       /* how many of those the match has grown from */
} Matcher;

static int count_nodes(const Side *side) {
  return side->side->graph->nodes.len;
}

static const LsOpNode *node_at(const Side *side, int node) {
  return &side->side->graph->nodes.items[node];
}

static gboolean is_alone(const Side *side, int node) {
  return side->side->partners[node] == UNPAIRED;
}

int ls_graph_word_length(const char *text) {
  return strcspn(text, " ,=()[]{}\"");
}

/* The nodes of a later function have its name and a dot before their own. */
static gboolean is_called(const char *name, const char *word, int length) {
  int extra = (int)strlen(name) - length;
  return extra >= 0 && (extra == 0 || name[extra - 1] == '.') &&
         memcmp(name + extra, word, length) == 0;
}

int ls_graph_operand_named(const LsGraphSide *side, int node, const char *word, int length,
                           int *next) {
  LsOpEdges inputs = side->inputs[node];
  for (int i = 0; i < inputs.len; i++) {
    int from = inputs.items[(*next + i) % inputs.len]->from;
    if (is_called(side->graph->nodes.items[from].name, word, length)) {
      *next = (*next + i + 1) % inputs.len;
      return from;
    }
  }
  return -1;
}

static guint64 hash_value(const LsGraphSide *side, int node, const char *text) {
  guint64 hash = 0;
  for (int length, next = 0; *text; text += length) {
    length = MAX(ls_graph_word_length(text), 1);
    gboolean is_operand =
        g_ascii_isalpha(*text) && ls_graph_operand_named(side, node, text, length, &next) >= 0;
    hash = ls_mix(hash, is_operand ? 0 : ls_hash_bytes(text, length));
  }
  return hash;
}

static guint64 hash_results(const LsOpNode *node) {
  guint64 hash = node->role + 1;
  LS_EACH (result, node->results)
    hash = ls_mix(hash, ls_hash_text(result));
  return hash;
}

static guint64 label_of(const LsGraphSide *side, int position) {
  const LsOpNode *node = &side->graph->nodes.items[position];
  guint64 attrs = 0; /* a sum, since their order means nothing */
  LS_EACH (attr, node->attrs)
    attrs += ls_mix(ls_hash_text(attr.key), attr.value == node->kernel
                                                ? ls_hash_text(attr.value)
                                                : hash_value(side, position, attr.value));
  return ls_mix(ls_mix(ls_hash_text(node->type), hash_results(node)), attrs);
}

static Side new_side(LsArena *arena, LsGraphSide *side, const LsOpGraph *graph) {
  int count = graph->nodes.len;
  *side = (LsGraphSide){graph, ls_new_array(arena, LsOpEdges, count),
                        ls_new_array(arena, LsOpEdges, count), ls_no_partners(arena, count)};
  for (int i = 0; i < graph->edges.len; i++) {
    const LsOpEdge *edge = &graph->edges.items[i];
    ls_list_push(arena, &side->inputs[edge->to], edge);
    ls_list_push(arena, &side->outputs[edge->from], edge);
  }
  guint64 *labels = ls_new_array(arena, guint64, count);
  for (int i = 0; i < count; i++)
    labels[i] = label_of(side, i);
  return (Side){side, labels};
}

/* Each node after its operands. Those in or after a circle are left out. */
static LsIntegers sort_topologically(LsArena *arena, const Side *side) {
  LsIntegers sorted = {0};
  int *n_done = ls_new_array(arena, int, count_nodes(side));
  for (int i = 0; i < count_nodes(side); i++)
    if (side->side->inputs[i].len == 0)
      ls_list_push(arena, &sorted, i);
  for (int i = 0; i < sorted.len; i++) {
    LsOpEdges outputs = side->side->outputs[sorted.items[i]];
    LS_EACH (edge, outputs)
      if (++n_done[edge->to] == side->side->inputs[edge->to].len)
        ls_list_push(arena, &sorted, edge->to);
  }
  return sorted;
}

/* A node that has its partner already is known by that, and so tells its like apart. */
static void hash_surroundings(LsArena *arena, Side *side, gboolean is_new) {
  gsize size = count_nodes(side) * sizeof(guint64);
  side->ancestry = ls_arena_copy(arena, side->labels, size);
  side->posterity = ls_arena_copy(arena, side->labels, size);
  LsIntegers sorted = sort_topologically(arena, side);
  LS_EACH (node, sorted) {
    LS_EACH (edge, side->side->inputs[node])
      side->ancestry[node] =
          ls_mix(side->ancestry[node], side->ancestry[edge->from] + edge->result);
    if (!is_alone(side, node))
      side->ancestry[node] = ls_mix(1, is_new ? node : side->side->partners[node]);
  }
  for (int i = sorted.len - 1; i >= 0; i--) {
    int node = sorted.items[i], operand = 0;
    LS_EACH (edge, side->side->inputs[node])
      side->posterity[edge->from] += ls_mix(side->posterity[node], operand++);
  }
}

static void pair(Matcher *self, int old, int new) {
  self->old.side->partners[old] = new;
  self->new.side->partners[new] = old;
  ls_list_push(self->arena, &self->paired, old);
}

/* What two nodes must have in common to be paired; NO_KEY if the node cannot be. */
typedef guint64 (*Key)(const Side *side, int node);

static guint64 by_id(const Side *side, int node) {
  return node_at(side, node)->id;
}

static guint64 by_label(const Side *side, int node) {
  return side->labels[node];
}

static guint64 by_ancestry(const Side *side, int node) {
  return side->ancestry[node];
}

static guint64 by_posterity(const Side *side, int node) {
  return side->posterity[node];
}

static guint64 by_surroundings(const Side *side, int node) {
  return ls_mix(side->ancestry[node], side->posterity[node]);
}

static guint64 by_type(const Side *side, int node) {
  return ls_hash_text(node_at(side, node)->type);
}

static guint64 by_results(const Side *side, int node) {
  return hash_results(node_at(side, node));
}

static guint64 by_name_and_label(const Side *side, int node) {
  return ls_mix(ls_hash_text(node_at(side, node)->name), by_label(side, node));
}

static guint64 by_input_name(const Side *side, int node) {
  return node_at(side, node)->role == LS_OP_INPUT ? by_name_and_label(side, node) : NO_KEY;
}

static guint64 by_name_and_type(const Side *side, int node) {
  return ls_mix(ls_hash_text(node_at(side, node)->name), by_type(side, node));
}

static guint64 by_name_and_results(const Side *side, int node) {
  return ls_mix(ls_hash_text(node_at(side, node)->name), by_results(side, node));
}

typedef struct {
  guint64 key;
  LsIntegers nodes[2]; /* old and new */
} Class;

/* Pairs the lone nodes of @old and @new that have one key. Several with the same key are paired in
 * order, if @in_order and both sides have as many; otherwise not at all. */
static void pair_among(Matcher *self, LsIntegers old, LsIntegers new, Key key_of,
                       gboolean in_order) {
  g_autoptr(GHashTable) classes = g_hash_table_new(g_int64_hash, g_int64_equal);
  LS_LIST(Class *) found = {0};
  for (int is_new = 0; is_new < 2; is_new++) {
    const Side *side = is_new ? &self->new : &self->old;
    LS_EACH (node, is_new ? new : old) {
      guint64 key = is_alone(side, node) ? key_of(side, node) : NO_KEY;
      Class *class = g_hash_table_lookup(classes, &key);
      if (!class && key != NO_KEY && !is_new) {
        class = ls_arena_copy(self->arena, &(Class){key}, sizeof(Class));
        g_hash_table_insert(classes, &class->key, class);
        ls_list_push(self->arena, &found, class);
      }
      if (class)
        ls_list_push(self->arena, &class->nodes[is_new], node);
    }
  }
  LS_EACH (class, found) {
    int count = class->nodes[0].len;
    for (int i = 0; count == class->nodes[1].len && (in_order || count == 1) && i < count; i++) {
      int old_node = class->nodes[0].items[i], new_node = class->nodes[1].items[i];
      if (is_alone(&self->old, old_node) && is_alone(&self->new, new_node))
        pair(self, old_node, new_node);
    }
  }
}

static LsIntegers lone_nodes(LsArena *arena, const Side *side) {
  LsIntegers nodes = {0};
  for (int i = 0; i < count_nodes(side); i++)
    if (is_alone(side, i))
      ls_list_push(arena, &nodes, i);
  return nodes;
}

static void pair_all(Matcher *self, Key key_of, gboolean in_order) {
  pair_among(self, lone_nodes(self->arena, &self->old), lone_nodes(self->arena, &self->new), key_of,
             in_order);
}

static LsIntegers lone_neighbours(LsArena *arena, const Side *side, int node, gboolean upstream) {
  LsIntegers nodes = {0};
  LS_EACH (edge, upstream ? side->side->inputs[node] : side->side->outputs[node])
    if (is_alone(side, upstream ? edge->from : edge->to))
      ls_list_push(arena, &nodes, upstream ? edge->from : edge->to);
  return nodes;
}

static void pair_neighbours(Matcher *self, int node, Key key_of) {
  for (int upstream = 0; upstream < 2; upstream++) {
    LsIntegers old = lone_neighbours(self->arena, &self->old, node, upstream);
    LsIntegers new =
        lone_neighbours(self->arena, &self->new, self->old.side->partners[node], upstream);
    if (old.len > 0 && new.len > 0)
      pair_among(self, old, new, key_of, TRUE);
  }
}

static void grow(Matcher *self) {
  for (; self->n_grown < self->paired.len; self->n_grown++)
    pair_neighbours(self, self->paired.items[self->n_grown], by_label);
}

/* The lone nodes two edges downstream of @node, by way of any, and those one edge downstream. */
static LsIntegers lone_followers(LsArena *arena, const Side *side, int node) {
  LsIntegers near = lone_neighbours(arena, side, node, FALSE), all = ls_list_copy(arena, near);
  LS_EACH (next, near)
    ls_list_extend(arena, &all, lone_neighbours(arena, side, next, FALSE));
  return all;
}

/* Crosses one node that was inserted, removed or changed, and grows from what lies beyond it. */
static void grow_across_gaps(Matcher *self) {
  for (int i = 0; i < self->paired.len; i++) {
    int node = self->paired.items[i];
    LsIntegers old = lone_followers(self->arena, &self->old, node);
    LsIntegers new = lone_followers(self->arena, &self->new, self->old.side->partners[node]);
    if (old.len > 0 && new.len > 0)
      pair_among(self, old, new, by_label, FALSE);
    grow(self);
  }
}

static void grow_loosely(Matcher *self, Key key_of) {
  for (int i = 0; i < self->paired.len; i++) {
    pair_neighbours(self, self->paired.items[i], key_of);
    grow(self);
  }
}

static LsIntegers inputs_of(LsArena *arena, const Side *side) {
  LsIntegers inputs = {0};
  for (int i = 0; i < count_nodes(side); i++)
    if (node_at(side, i)->role == LS_OP_INPUT && is_alone(side, i))
      ls_list_push(arena, &inputs, i);
  return inputs;
}

/* Inputs are told apart by their order, while that has not changed. Paired by their readers, two
 * that have swapped places in a subtraction would seem to have only swapped names. */
static void pair_inputs(Matcher *self) {
  LsIntegers old = inputs_of(self->arena, &self->old), new = inputs_of(self->arena, &self->new);
  gboolean is_same = old.len == new.len;
  for (int i = 0; is_same && i < old.len; i++)
    is_same = self->old.labels[old.items[i]] == self->new.labels[new.items[i]];
  pair_among(self, old, new, is_same ? by_label : by_input_name, is_same);
}

static gboolean has_same_operands(const LsGraphMatch *match, int old, int new) {
  LsOpEdges before = match->before.inputs[old], after = match->after.inputs[new];
  for (int i = 0; i < MIN(before.len, after.len); i++) {
    const LsOpEdge *a = before.items[i], *b = after.items[i];
    if (match->before.partners[a->from] != b->from || a->result != b->result ||
        a->kind != b->kind || !a->fault != !b->fault)
      return FALSE;
  }
  return before.len == after.len;
}

/* The name of the node's group, without its digits. */
static guint64 hash_group(const Side *side, int node) {
  int group = node_at(side, node)->group;
  guint64 hash = 0;
  for (const char *at = group ? side->side->graph->groups.items[group - 1].name : ""; *at; at++)
    hash = g_ascii_isdigit(*at) ? hash : ls_mix(hash, *at);
  return hash;
}

static LsChange change_of(const Matcher *self, const LsGraphMatch *match, int new) {
  int old = match->after.partners[new];
  if (old == UNPAIRED)
    return LS_CHANGE_INSERTED;
  if (hash_group(&self->old, old) != hash_group(&self->new, new))
    return LS_CHANGE_MOVED;
  gboolean is_same =
      self->old.labels[old] == self->new.labels[new] && has_same_operands(match, old, new);
  return is_same ? LS_CHANGE_NONE : LS_CHANGE_CHANGED;
}

const LsGraphMatch *ls_match_graphs(LsArena *arena, const LsOpGraph *before,
                                    const LsOpGraph *after) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  LsGraphMatch *match = ls_new(arena, LsGraphMatch);
  Matcher self = {scratch, new_side(arena, &match->before, before),
                  new_side(arena, &match->after, after)};
  pair_all(&self, by_id, FALSE);
  pair_inputs(&self);
  hash_surroundings(scratch, &self.old, FALSE);
  hash_surroundings(scratch, &self.new, TRUE);
  pair_all(&self, by_surroundings, TRUE);
  pair_all(&self, by_ancestry, FALSE);
  pair_all(&self, by_posterity, FALSE);
  grow(&self);
  pair_all(&self, by_label, FALSE);
  grow(&self);
  grow_across_gaps(&self);
  grow_loosely(&self, by_type);
  static const Key names[] = {by_name_and_label, by_name_and_type, by_name_and_results};
  for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
    pair_all(&self, names[i], FALSE);
    grow(&self);
  }
  grow_loosely(&self, by_results);

  match->changes = ls_new_array(arena, LsChange, after->nodes.len);
  for (int i = 0; i < after->nodes.len; i++)
    match->changes[i] = change_of(&self, match, i);
  return match;
}
