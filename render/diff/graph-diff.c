/* The order of a listing's lines means nothing, so the rows follow the new listing, and a line that
 * is gone stands after the one that it followed. */
#include "render/diff/graph-diff.h"

#include "render/diff/align.h"
#include "render/diff/graph-match.h"

#include <stdlib.h>
#include <string.h>

enum {
  NO_NODE = -1,
  MAX_TYPES_IN_CAPTION = 4,
};

typedef struct {
  LsLine line;
  int node;     /* the one that it defines, or NO_NODE */
  LsKeys words; /* for each token; a node's name has the same key on both sides */
  int partner;  /* a line of the other side, or -1 */
} Line;
typedef LS_LIST(Line) Lines;

typedef struct {
  LsArena *arena;
  const LsGraphSide *side;
  const LsOpGraph *other;
  gboolean is_new;
} Reader;

static LsId shared_id(const Reader *self, int node) {
  int partner = self->side->partners[node];
  return (self->is_new || partner < 0 ? self->side->graph->nodes.items[node]
                                      : self->other->nodes.items[partner])
      .id;
}

/* The node that the word at @text names, in a line about node @owner. `split.1` names `split`. */
static int find_named(const Reader *self, int owner, const char *text, int *length, int *next) {
  int named = ls_graph_operand_named(self->side, owner, text, *length, next);
  int stem = *length;
  while (stem > 0 && g_ascii_isdigit(text[stem - 1]))
    stem--;
  if (named >= 0 || stem < 2 || stem == *length || text[stem - 1] != '.')
    return named;
  named = ls_graph_operand_named(self->side, owner, text, stem - 1, next);
  *length = named >= 0 ? stem - 1 : *length;
  return named;
}

static LsTokenKind kind_of_word(const Line *line, const char *word, int length) {
  if (line->line.text[0] == '#')
    return LS_TOKEN_COMMENT;
  if (g_ascii_isdigit(*word))
    return LS_TOKEN_NUMBER;
  if (word[length] == '(')
    return LS_TOKEN_BUILTIN;
  return word[length - 1] == ':' && !word[length] ? LS_TOKEN_FUNCTION : LS_TOKEN_WORD;
}

static void split_into_tokens(const Reader *self, Line *line, int owner) {
  const LsOpNode *nodes = self->side->graph->nodes.items;
  const char *text = line->line.text;
  for (int at = 0, length, next = 0; text[at]; at += MAX(length, 1)) {
    int named = NO_NODE;
    length = ls_graph_word_length(text + at);
    if (at == 0 && line->node != NO_NODE && g_str_has_prefix(text, nodes[owner].name)) {
      length = strlen(nodes[owner].name);
      named = owner;
    } else if (owner != NO_NODE && length > 0 && !g_ascii_isdigit(text[at]) &&
               text[at + length] != '(' && text[at + length] != '=') {
      named = find_named(self, owner, text + at, &length, &next);
    }
    if (text[at] == ' ')
      continue;
    LsToken token = {.kind = length ? kind_of_word(line, text + at, length) : LS_TOKEN_PUNCTUATION,
                     .start = at,
                     .end = at + MAX(length, 1)};
    if (named != NO_NODE) {
      token.kind = named == owner ? LS_TOKEN_BUFFER : LS_TOKEN_VARIABLE;
      token.symbol = token.node = nodes[named].id;
    }
    ls_list_push(self->arena, &line->line.tokens, token);
    ls_list_push(self->arena, &line->words,
                 named != NO_NODE ? shared_id(self, named)
                                  : ls_hash_bytes(text + at, token.end - at));
  }
}

static Lines read_listing(const Reader *self) {
  const LsOpGraph *graph = self->side->graph;
  LsOpPlaces places = {0};
  const char *text = ls_op_graph_listing_with_places(self->arena, graph, &places);
  Lines lines = {0};
  int place = 0;
  for (gsize at = 0, length; text[at]; at += length + (text[at + length] == '\n')) {
    length = strcspn(text + at, "\n");
    while (place < places.len && places.items[place].end <= at)
      place++;
    const LsOpPlace *owner =
        place < places.len && places.items[place].start <= at ? &places.items[place] : NULL;
    gsize spaces = strspn(text + at, " ");
    Line line = {.line = {.kind = LS_LINE_TEXT,
                          .indent = spaces / 2,
                          .text = ls_strndup(self->arena, text + at + spaces, length - spaces)},
                 .node = owner && owner->start == at ? owner->node : NO_NODE,
                 .partner = -1};
    if (line.node != NO_NODE)
      ls_list_push(self->arena, &line.line.subjects, graph->nodes.items[line.node].id);
    split_into_tokens(self, &line, owner ? owner->node : NO_NODE);
    ls_list_push(self->arena, &lines, line);
  }
  return lines;
}

/* A node's line is known by the node. Any other is known by its words and by the node that it is
 * indented under, and a group's heading without its numbers. */
static LsKeys key_lines(const Reader *self, Lines lines) {
  LsKeys keys = {0};
  const Line *owner = NULL;
  for (int i = 0; i < lines.len; i++) {
    const Line *line = &lines.items[i];
    if (line->node != NO_NODE || (owner && line->line.indent <= owner->line.indent + 1))
      owner = line->node != NO_NODE ? line : NULL;
    guint64 key = owner ? shared_id(self, owner->node) : 0;
    if (!owner && g_str_has_suffix(line->line.text, ":")) {
      for (const char *at = line->line.text; *at; at++)
        key = g_ascii_isdigit(*at) ? key : ls_mix(key, *at);
    } else if (line != owner) {
      LS_EACH (word, line->words)
        key = ls_mix(key, word);
    }
    ls_list_push(self->arena, &keys, key);
  }
  return keys;
}

/* Lines with one key are paired last with last. */
static void pair_lines(LsArena *arena, Lines old, LsKeys old_keys, Lines new, LsKeys new_keys) {
  g_autoptr(GHashTable) latest = g_hash_table_new(g_int64_hash, g_int64_equal);
  /* As the table's values: one more than a line. */
  int *earlier = ls_new_array(arena, int, old.len);
  for (int i = 0; i < old.len; i++) {
    earlier[i] = GPOINTER_TO_INT(g_hash_table_lookup(latest, &old_keys.items[i]));
    g_hash_table_insert(latest, &old_keys.items[i], GINT_TO_POINTER(i + 1));
  }
  for (int i = new.len - 1; i >= 0; i--) {
    int partner = GPOINTER_TO_INT(g_hash_table_lookup(latest, &new_keys.items[i])) - 1;
    if (partner < 0)
      continue;
    g_hash_table_insert(latest, &new_keys.items[i], GINT_TO_POINTER(earlier[partner]));
    new.items[i].partner = partner;
    old.items[partner].partner = i;
  }
}

static void mark_words(LsArena *arena, LsDiffRow *row, LsKeys old, LsKeys new) {
  const int *partners = ls_align_keys(arena, old, new);
  guint8 *old_marks = ls_new_array(arena, guint8, old.len + 1);
  guint8 *new_marks = memset(ls_new_array(arena, guint8, new.len + 1), TRUE, new.len);
  for (int i = 0; i < old.len; i++) {
    old_marks[i] = partners[i] < 0;
    if (partners[i] >= 0)
      new_marks[partners[i]] = FALSE;
  }
  row->before.marked = old_marks;
  row->after.marked = new_marks;
}

static void add_removed_rows(LsArena *arena, LsDiff *diff, Lines old, int from) {
  for (int i = from; i < old.len && old.items[i].partner < 0; i++) {
    LsDiffRow row = {LS_CHANGE_REMOVED, .before = {&old.items[i].line, i + 1}, .partner = -1};
    ls_list_push(arena, &diff->rows, row);
    diff->differs = TRUE;
  }
}

static void add_rows(LsArena *arena, const LsGraphMatch *match, LsDiff *diff) {
  Reader old_reader = {arena, &match->before, match->after.graph, FALSE};
  Reader new_reader = {arena, &match->after, match->before.graph, TRUE};
  Lines old = read_listing(&old_reader), new = read_listing(&new_reader);
  pair_lines(arena, old, key_lines(&old_reader, old), new, key_lines(&new_reader, new));
  add_removed_rows(arena, diff, old, 0);
  for (int i = 0; i < new.len; i++) {
    const Line *line = &new.items[i];
    LsDiffRow row = {LS_CHANGE_INSERTED, .after = {&line->line, i + 1}, .partner = -1};
    if (line->partner >= 0) {
      row.before = (LsDiffSide){&old.items[line->partner].line, line->partner + 1};
      row.change = line->node == NO_NODE ? LS_CHANGE_NONE : match->changes[line->node];
      if (row.change != LS_CHANGE_NONE)
        mark_words(arena, &row, old.items[line->partner].words, line->words);
    }
    ls_list_push(arena, &diff->rows, row);
    diff->differs |= row.change != LS_CHANGE_NONE;
    if (line->partner >= 0)
      add_removed_rows(arena, diff, old, line->partner + 1);
  }
}

typedef struct {
  const char *type;
  int count;
} Share;

static int compare_shares(const void *a, const void *b) {
  const Share *first = a, *second = b;
  return first->count != second->count ? second->count - first->count
                                       : strcmp(first->type, second->type);
}

const char *ls_count_types(LsArena *arena, LsStrings types, int most, const char *quote) {
  g_autoptr(GHashTable) positions = g_hash_table_new(g_str_hash, g_str_equal);
  LS_LIST(Share) shares = {0};
  LS_EACH (type, types) {
    if (!g_hash_table_contains(positions, type)) {
      g_hash_table_insert(positions, (char *)type, GINT_TO_POINTER(shares.len));
      ls_list_push(arena, &shares, (Share){type});
    }
    shares.items[GPOINTER_TO_INT(g_hash_table_lookup(positions, type))].count++;
  }
  if (shares.len > 1)
    qsort(shares.items, shares.len, sizeof(Share), compare_shares);
  LsStrings parts = {0};
  int others = types.len;
  LS_EACH (share, ls_list_slice(shares, 0, MIN(shares.len, most))) {
    ls_list_push(arena, &parts,
                 ls_format(arena, "%d %s%s%s", share.count, quote, share.type, quote));
    others -= share.count;
  }
  const char *rest = others > 0 ? ls_format(arena, " and %d more", others) : "";
  return ls_format(arena, "%s%s", ls_strings_join(arena, parts, ", "), rest);
}

static void add_caption(LsArena *arena, LsDiff *diff, LsStrings types, const char *verb) {
  if (types.len > 0)
    ls_list_push(
        arena, &diff->captions,
        ls_format(arena, "%s %s", ls_count_types(arena, types, MAX_TYPES_IN_CAPTION, "`"), verb));
}

void ls_diff_graphs(LsArena *arena, const LsOpGraph *before, const LsOpGraph *after, LsDiff *diff) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  const LsGraphMatch *match = ls_match_graphs(scratch, before, after);
  add_rows(arena, match, diff);

  LsStrings types[LS_CHANGE_MOVED + 1] = {0};
  for (int i = 0; i < before->nodes.len; i++) {
    const LsOpNode *node = &before->nodes.items[i];
    if (match->before.partners[i] >= 0)
      continue;
    ls_list_push(arena, &diff->nodes, (LsNodeChange){LS_CHANGE_REMOVED, node->id, 0});
    ls_list_push(scratch, &types[LS_CHANGE_REMOVED], node->type);
  }
  for (int i = 0; i < after->nodes.len; i++) {
    const LsOpNode *node = &after->nodes.items[i];
    int partner = match->after.partners[i];
    LsId old = partner >= 0 ? before->nodes.items[partner].id : 0;
    ls_list_push(arena, &diff->nodes, (LsNodeChange){match->changes[i], old, node->id});
    const char *was = partner >= 0 ? before->nodes.items[partner].type : node->type;
    ls_list_push(scratch, &types[match->changes[i]],
                 g_str_equal(was, node->type) ? was
                                              : ls_format(scratch, "%s` → `%s", was, node->type));
  }
  diff->counts.inserted += types[LS_CHANGE_INSERTED].len;
  diff->counts.removed += types[LS_CHANGE_REMOVED].len;
  diff->counts.changed += types[LS_CHANGE_CHANGED].len;
  diff->counts.moved += types[LS_CHANGE_MOVED].len;
  add_caption(arena, diff, types[LS_CHANGE_INSERTED], "added");
  add_caption(arena, diff, types[LS_CHANGE_REMOVED], "removed");
  add_caption(arena, diff, types[LS_CHANGE_CHANGED], "changed");
  add_caption(arena, diff, types[LS_CHANGE_MOVED], "moved");
}
