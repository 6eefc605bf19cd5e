/* Lines are paired, the heaviest set of pairs that do not cross is aligned, and the pairs left
 * over are the moves. Lines that are still alone are then paired with similar ones nearby. */
#include "render/diff/rows.h"

#include "render/diff/align.h"

#include <string.h>

enum {
  FEW_WORDS = 2,
  SIMILAR_LINE_REACH = 8,
  /* Where two pairs cross, the one that stayed in its nest keeps its row. */
  WEIGHT_MOVED = 1,
  WEIGHT_STAYED = 1 << 16,
};

typedef struct {
  const LsListing *listing;
  GHashTable *ids; /* its matched ids → the other side's; NULL for text */
  int *partners;   /* for each line, one of the other side or -1 */
  int *rows;       /* for each line, its row */
} Side;

typedef struct {
  LsArena *arena, *scratch;
  LsMatching *matching; /* NULL for text */
  Side before, after;
  LsDiffRows *rows;
} Layout;

static const LsLine *line_at(const Side *side, int index) {
  return &side->listing->lines.items[index];
}

static int count_lines(const Side *side) {
  return side->listing->lines.len;
}

static void pair_lines(Layout *layout, int old, int new) {
  layout->before.partners[old] = new;
  layout->after.partners[new] = old;
}

/* The id that both sides know @id by, or 0 if it has no partner. */
static LsId common_id(const Layout *layout, const Side *side, LsId id) {
  void *partner = id && side->ids ? g_hash_table_lookup(side->ids, GUINT_TO_POINTER(id)) : NULL;
  return partner && side == &layout->after ? id : GPOINTER_TO_UINT(partner);
}

/* Names of matched things are compared by what they name, so that a rename is no change. A loop's
 * extent is not mistaken for its neighbour's. */
static LsKeys token_keys(const Layout *layout, const Side *side, const LsLine *line) {
  LsKeys keys = {ls_new_array(layout->scratch, guint64, line->tokens.len), line->tokens.len, 0};
  for (int i = 0; i < keys.len; i++) {
    LsToken token = line->tokens.items[i];
    keys.items[i] = common_id(layout, side, token.symbol);
    if (!keys.items[i])
      keys.items[i] = ls_hash_bytes(line->text + token.start, token.end - token.start);
    if (token.kind == LS_TOKEN_NUMBER)
      keys.items[i] += common_id(layout, side, token.node);
  }
  return keys;
}

typedef struct {
  int *partners; /* of the old line's tokens */
  int n_shared;
  gboolean equal;
} TokenMatch;

static TokenMatch match_tokens(const Layout *layout, const LsLine *old, const LsLine *new) {
  LsKeys a = token_keys(layout, &layout->before, old), b = token_keys(layout, &layout->after, new);
  TokenMatch match = {.partners = ls_align_keys(layout->scratch, a, b)};
  for (int i = 0; i < a.len; i++)
    match.n_shared += match.partners[i] >= 0;
  match.equal =
      layout->matching ? match.n_shared == MAX(a.len, b.len) : g_str_equal(old->text, new->text);
  return match;
}

/* A comma or bracket that two changes happen to leave between them joins them into one. */
static void join_marks(LsTokens tokens, guint8 *marks) {
  for (int i = 1; i + 1 < tokens.len; i++)
    marks[i] |= tokens.items[i].kind == LS_TOKEN_PUNCTUATION && marks[i - 1] && marks[i + 1];
}

static gboolean is_mostly_marked(LsTokens tokens, const guint8 *marks) {
  int n_words = 0, n_marked = 0;
  for (int i = 0; i < tokens.len; i++) {
    n_words += tokens.items[i].kind != LS_TOKEN_PUNCTUATION;
    n_marked += tokens.items[i].kind != LS_TOKEN_PUNCTUATION && marks[i];
  }
  return n_marked > FEW_WORDS && 2 * n_marked > n_words;
}

/* Returns whether the lines differ. In a line that was all but rewritten, no token stands out. */
static gboolean mark_tokens(const Layout *layout, LsDiffSide *old, LsDiffSide *new) {
  TokenMatch match = match_tokens(layout, old->line, new->line);
  if (match.equal)
    return FALSE;
  LsTokens old_tokens = old->line->tokens, new_tokens = new->line->tokens;
  guint8 *old_marks = ls_new_array(layout->arena, guint8, old_tokens.len);
  guint8 *new_marks = ls_new_array(layout->arena, guint8, new_tokens.len);
  memset(new_marks, TRUE, new_tokens.len);
  for (int i = 0; i < old_tokens.len; i++) {
    old_marks[i] = match.partners[i] < 0;
    if (!old_marks[i])
      new_marks[match.partners[i]] = FALSE;
  }
  if (is_mostly_marked(old_tokens, old_marks) && is_mostly_marked(new_tokens, new_marks)) {
    memset(old_marks, FALSE, old_tokens.len);
    memset(new_marks, FALSE, new_tokens.len);
  }
  join_marks(old_tokens, old_marks);
  join_marks(new_tokens, new_marks);
  old->marked = old_marks;
  new->marked = new_marks;
  return TRUE;
}

static void *subject_key(LsLineKind kind, LsId subject) {
  return GSIZE_TO_POINTER((gsize)subject << 8 | kind);
}

/* What the subjects of an old line are called now. */
static LsIds successors_of(const Layout *layout, const LsLine *line) {
  LsIds ids = {0};
  if (line->subjects.len == 0)
    ls_list_push(layout->scratch, &ids, 0);
  LS_EACH (subject, line->subjects) {
    LsId partner = ls_matching_follow(layout->matching, subject);
    const LsNode *node = ls_tree_node(layout->matching->before, subject);
    if (partner)
      ls_list_push(layout->scratch, &ids, partner);
    for (int i = 0; ls_node_is(node, LS_STMT_LOOP) && i < node->kin.len; i++)
      ls_list_push(layout->scratch, &ids, node->kin.items[i]->stmt->id);
  }
  return ids;
}

/* Each line goes with the first free line of its kind that shares a subject with it. */
static void pair_by_subject(Layout *layout) {
  GHashTable *lines = ls_arena_table(layout->scratch, NULL, NULL);
  for (int i = 0; i < count_lines(&layout->after); i++) {
    const LsLine *line = line_at(&layout->after, i);
    if (line->subjects.len == 0)
      g_hash_table_insert(lines, subject_key(line->kind, 0), GINT_TO_POINTER(i + 1));
    LS_EACH (subject, line->subjects)
      g_hash_table_insert(lines, subject_key(line->kind, subject), GINT_TO_POINTER(i + 1));
  }
  for (int i = 0; i < count_lines(&layout->before); i++) {
    const LsLine *line = line_at(&layout->before, i);
    LsIds successors = successors_of(layout, line);
    int first = G_MAXINT;
    LS_EACH (id, successors) {
      int found = GPOINTER_TO_INT(g_hash_table_lookup(lines, subject_key(line->kind, id))) - 1;
      if (found >= 0 && layout->after.partners[found] < 0)
        first = MIN(first, found);
    }
    if (first != G_MAXINT)
      pair_lines(layout, i, first);
  }
}

static LsNode *node_of(const LsTree *tree, const LsLine *line) {
  return line->stmt ? ls_tree_node(tree, line->stmt->id) : NULL;
}

static gboolean is_header(const LsLine *line) {
  return line->kind == LS_LINE_LOOP || line->kind == LS_LINE_BLOCK ||
         line->kind == LS_LINE_STATEMENT;
}

static gboolean has_moved(const LsNode *node) {
  return node && node->change == LS_CHANGE_MOVED;
}

static gboolean has_stayed(const LsNode *node) {
  if (!node->partner && node->kin.len == 0)
    return FALSE;
  for (; node; node = node->block)
    if (has_moved(node))
      return FALSE;
  return TRUE;
}

static int weigh_line(const LsTree *tree, const LsLine *line) {
  const LsNode *node = node_of(tree, line);
  gboolean stayed = !node || has_stayed(node);
  for (int i = 0; line->kind == LS_LINE_LOOP && i < line->subjects.len; i++)
    stayed |= has_stayed(ls_tree_node(tree, line->subjects.items[i]));
  return stayed ? WEIGHT_STAYED : WEIGHT_MOVED;
}

static int *weigh_lines(const Layout *layout) {
  int *weights = ls_new_array(layout->scratch, int, count_lines(&layout->before));
  for (int i = 0; i < count_lines(&layout->before); i++)
    weights[i] = weigh_line(layout->matching->before, line_at(&layout->before, i));
  return weights;
}

/* Lines of one block are not paired with another's, however alike they read. */
static gboolean may_pair(const Layout *layout, const LsLine *old, const LsLine *new) {
  if (!layout->matching || old->kind != new->kind)
    return old->kind == new->kind;
  const LsNode *a = node_of(layout->matching->before, old);
  const LsNode *b = node_of(layout->matching->after, new);
  if (!a || !b || old->kind == LS_LINE_BUFFER)
    return old->kind == LS_LINE_VARIABLE;
  return ls_node_is(a, LS_STMT_BLOCK) ? a->partner == b : a->block->partner == b->block;
}

static gboolean are_similar(const Layout *layout, const LsLine *old, const LsLine *new) {
  return may_pair(layout, old, new) &&
         4 * match_tokens(layout, old, new).n_shared >= old->tokens.len + new->tokens.len;
}

/* Aligns lone lines of the old stretch [@old, @old_end) with similar ones from @new on. */
static void align_similar(Layout *layout, int *aligned, int old, int old_end, int new) {
  int new_end =
      old_end < count_lines(&layout->before) ? aligned[old_end] : count_lines(&layout->after);
  for (; old < old_end; old++) {
    int reach = MIN(new_end, new + SIMILAR_LINE_REACH);
    for (int at = new; at < reach && layout->before.partners[old] < 0; at++) {
      if (layout->after.partners[at] < 0 &&
          are_similar(layout, line_at(&layout->before, old), line_at(&layout->after, at))) {
        pair_lines(layout, old, at);
        aligned[old] = at;
        new = at + 1;
      }
    }
  }
}

static void fill_gaps(Layout *layout, int *aligned) {
  int n = count_lines(&layout->before);
  for (int start = 0, end = 0; end <= n; end++) {
    if (end == n || aligned[end] >= 0) {
      align_similar(layout, aligned, start, end, start > 0 ? aligned[start - 1] + 1 : 0);
      start = end + 1;
    }
  }
}

static LsDiffSide place_line(Layout *layout, Side *side, int index) {
  if (index < 0)
    return (LsDiffSide){0};
  side->rows[index] = layout->rows->len;
  return (LsDiffSide){.line = line_at(side, index), .number = index + 1};
}

/* Either of @old and @new may be -1. */
static void add_row(Layout *layout, int old, int new) {
  LsDiffRow row = {.before = place_line(layout, &layout->before, old),
                   .after = place_line(layout, &layout->after, new),
                   .partner = -1};
  if (old < 0 || new < 0)
    row.change = old < 0 ? LS_CHANGE_INSERTED : LS_CHANGE_REMOVED;
  else if (mark_tokens(layout, &row.before, &row.after))
    row.change = LS_CHANGE_CHANGED;
  else if (layout->matching && is_header(row.after.line) &&
           has_moved(node_of(layout->matching->after, row.after.line)))
    row.change = LS_CHANGE_MOVED;
  ls_list_push(layout->arena, layout->rows, row);
}

static void join_moves(Layout *layout, const int *aligned) {
  for (int old = 0; old < count_lines(&layout->before); old++) {
    int new = layout->before.partners[old];
    if (new < 0 || aligned[old] >= 0)
      continue;
    LsDiffRow *from = &layout->rows->items[layout->before.rows[old]];
    LsDiffRow *to = &layout->rows->items[layout->after.rows[new]];
    from->change = to->change = LS_CHANGE_MOVED;
    from->partner = layout->after.rows[new];
    to->partner = layout->before.rows[old];
    mark_tokens(layout, &from->before, &to->after);
  }
}

static void add_rows(Layout *layout, int *aligned) {
  fill_gaps(layout, aligned);
  int next_new = 0;
  for (int old = 0; old < count_lines(&layout->before); old++) {
    while (next_new < aligned[old])
      add_row(layout, -1, next_new++);
    add_row(layout, old, aligned[old]);
    next_new += aligned[old] >= 0;
  }
  while (next_new < count_lines(&layout->after))
    add_row(layout, -1, next_new++);
  join_moves(layout, aligned);
}

static Side new_side(LsArena *scratch, const LsListing *listing, GHashTable *ids) {
  static const LsListing empty = {0};
  int n = listing ? listing->lines.len : 0;
  return (Side){listing ? listing : &empty, ids, ls_no_partners(scratch, n),
                ls_new_array(scratch, int, n)};
}

static void set_change(LsNode *node, LsChange change) {
  if (node && node->partner && node->change < change)
    node->change = node->partner->change = change;
}

/* A loop shares its line with others, so the line does not show whether it changed. */
static void blame_line(const LsTree *tree, const LsDiffRow *row, const LsDiffSide *side) {
  LsNode *node = side->line ? node_of(tree, side->line) : NULL;
  if (!node || ls_node_is(node, LS_STMT_LOOP))
    return;
  if (row->change == LS_CHANGE_MOVED && is_header(side->line) && !has_moved(node->block) &&
      row->partner >= 0)
    set_change(node, LS_CHANGE_MOVED);
  if (side->marked || row->change == LS_CHANGE_INSERTED || row->change == LS_CHANGE_REMOVED)
    set_change(ls_node_is(node, LS_STMT_BLOCK) ? node : node->block, LS_CHANGE_CHANGED);
  if (side->marked)
    set_change(node, LS_CHANGE_CHANGED);
}

void ls_rows_of_match(LsArena *arena, LsMatching *matching, const LsListing *before,
                      const LsListing *after, LsDiffRows *rows) {
  LsArena *scratch = matching->arena;
  Layout layout = {arena,
                   scratch,
                   matching,
                   new_side(scratch, before, matching->forward),
                   new_side(scratch, after, matching->backward),
                   rows};
  int first_row = rows->len;
  pair_by_subject(&layout);
  add_rows(&layout, ls_align_pairs(scratch, layout.before.partners, weigh_lines(&layout),
                                   before->lines.len, after->lines.len));
  LS_EACH (row, ls_list_slice(*rows, first_row, rows->len)) {
    blame_line(matching->before, &row, &row.before);
    blame_line(matching->after, &row, &row.after);
  }
}

static LsKeys line_keys(LsArena *arena, const Side *side) {
  LsKeys keys = {0};
  LS_EACH (line, side->listing->lines)
    ls_list_push(arena, &keys, ls_hash_text(line.text));
  return keys;
}

void ls_rows_of_text(LsArena *arena, const LsListing *before, const LsListing *after,
                     LsDiffRows *rows) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  Layout layout = {
      arena, scratch, NULL, new_side(scratch, before, NULL), new_side(scratch, after, NULL), rows};
  add_rows(&layout, ls_align_keys(scratch, line_keys(scratch, &layout.before),
                                  line_keys(scratch, &layout.after)));
}
