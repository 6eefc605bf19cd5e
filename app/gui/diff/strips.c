#include "app/gui/diff/strips.h"

#include "app/gui/document/selection.h"

#include <string.h>

enum {
  MIN_FOLDED_ROWS = 3,
  MIN_COLUMNS = 16, /* left to a line, however deep it is */
  HANGING_INDENT = 4,
  MAX_NAMES_IN_FOLD = 3,
};

typedef struct {
  LsArena *arena;
  LsStripOptions options;
  LsStrips result;
  GHashTable *placed; /* the labels that stand somewhere already */
} Builder;

const LsDiffSide *ls_row_side(const LsDiffRow *row, int pane, int n_panes) {
  gboolean is_before = n_panes == 2 ? pane == 0 : !row->after.line;
  return is_before ? &row->before : &row->after;
}

gboolean ls_line_defines(const LsLine *line, LsId node) {
  if (ls_ids_contain(line->subjects, node))
    return TRUE;
  if (line->kind == LS_LINE_FUNCTION)
    LS_EACH (token, line->tokens)
      if (token.kind == LS_TOKEN_BUFFER && token.node == node)
        return TRUE;
  return FALSE;
}

/* The part of @text from @start on that fits; it ends after a space if it can. */
static LsSlice next_slice(const char *text, int start, int indent, int columns) {
  int column = MAX(MIN(indent + (start > 0 ? HANGING_INDENT : 0), columns - MIN_COLUMNS), 0);
  const char *at = text + start, *last_break = NULL;
  for (int used = column; *at; at = g_utf8_next_char(at)) {
    used += (guchar)*at >= 0x80 && g_unichar_iswide(g_utf8_get_char(at)) ? 2 : 1;
    if (used > columns && at > text + start)
      return (LsSlice){start, (last_break ? last_break : at) - text, column};
    if (*at == ' ')
      last_break = at + 1;
  }
  return (LsSlice){start, at - text, column};
}

static void add_code(Builder *builder, int row) {
  const LsStripOptions *options = &builder->options;
  LsStrip strip = {.kind = LS_STRIP_CODE, .row = row, .is_first = TRUE};
  for (gboolean more = TRUE; more; strip.is_first = FALSE) {
    more = FALSE;
    for (int pane = 0; pane < options->n_panes; pane++) {
      const LsLine *line = ls_row_side(&options->rows.items[row], pane, options->n_panes)->line;
      if (!line)
        continue;
      LsSlice *slice = &strip.slices[pane];
      *slice = next_slice(line->text, slice->end, line->indent * LS_STRIP_INDENT, options->columns);
      more |= line->text[slice->end] != '\0';
    }
    ls_list_push(builder->arena, &builder->result.strips, strip);
  }
}

static void add_label(Builder *builder, int row, const char *label) {
  const LsLine *line = builder->options.rows.items[row].after.line;
  g_autofree char *text = g_strdelimit(g_strconcat("▲ ", label, NULL), "\n", ' ');
  LsStrip strip = {.kind = LS_STRIP_LABEL,
                   .row = row,
                   .is_first = TRUE,
                   .text = ls_strdup(builder->arena, text)};
  LsSlice *slice = &strip.slices[builder->options.n_panes - 1];
  for (; strip.text[slice->end]; strip.is_first = FALSE) {
    *slice = next_slice(strip.text, slice->end, line->indent * LS_STRIP_INDENT,
                        builder->options.columns);
    ls_list_push(builder->arena, &builder->result.strips, strip);
  }
}

/* The labels that belong under @row and under no row before it. */
static LsStrings take_labels(Builder *builder, int row) {
  const LsLine *line = builder->options.rows.items[row].after.line;
  LsStrings texts = {0};
  LS_EACH (diag, builder->options.diagnostics)
    for (int i = 0; line && i < diag->labels.len; i++) {
      LsLabel *label = &diag->labels.items[i];
      if (ls_line_defines(line, label->node) && g_hash_table_add(builder->placed, label))
        ls_list_push(builder->arena, &texts, label->text);
    }
  return texts;
}

static const char *describe_fold(const Builder *builder, int start, int end) {
  LsStrings blocks = {0};
  for (int row = start; row < end && blocks.len <= MAX_NAMES_IN_FOLD; row++) {
    const LsLine *line = builder->options.rows.items[row].after.line;
    if (line && line->kind == LS_LINE_BLOCK && line->tokens.items[0].kind != LS_TOKEN_COMMENT)
      ls_list_push(builder->arena, &blocks,
                   blocks.len < MAX_NAMES_IN_FOLD ? ls_stmt_name(line->stmt) : "…");
  }
  gboolean moved = builder->options.rows.items[start].change == LS_CHANGE_MOVED;
  const char *lead = blocks.len > 1 ? ": blocks " : blocks.len ? ": block " : "";
  return ls_format(builder->arena, "▸ %d %s lines%s%s", end - start, moved ? "moved" : "unchanged",
                   lead, ls_strings_join(builder->arena, blocks, ", "));
}

/* Rows [@start, @end) are all quiet. */
static void add_quiet_rows(Builder *builder, int start, int end) {
  gboolean folds = end - start >= MIN_FOLDED_ROWS;
  for (int row = start; row < end; row++) {
    builder->result.starts[row] = builder->result.strips.len;
    if (!folds)
      add_code(builder, row);
  }
  if (folds)
    ls_list_push(builder->arena, &builder->result.strips,
                 (LsStrip){.kind = LS_STRIP_FOLD,
                           .row = start,
                           .n_rows = end - start,
                           .text = describe_fold(builder, start, end)});
}

LsStrips ls_strips_new(LsArena *arena, LsStripOptions options) {
  g_autoptr(GHashTable) placed = g_hash_table_new(NULL, NULL);
  int n_rows = options.rows.len, quiet_from = 0;
  Builder builder = {arena, options, {.starts = ls_new_array(arena, int, n_rows + 1)}, placed};
  for (int row = 0; row < n_rows; row++) {
    LsStrings labels = take_labels(&builder, row);
    if (options.rows.items[row].foldable && !options.open[row] && labels.len == 0)
      continue;
    add_quiet_rows(&builder, quiet_from, row);
    quiet_from = row + 1;
    builder.result.starts[row] = builder.result.strips.len;
    add_code(&builder, row);
    LS_EACH (label, labels)
      add_label(&builder, row, label);
  }
  add_quiet_rows(&builder, quiet_from, n_rows);
  builder.result.starts[n_rows] = builder.result.strips.len;
  return builder.result;
}
