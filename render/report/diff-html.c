#include "render/report/diff-html.h"

#include "render/graph/picture.h"
#include "render/report/html.h"
#include "render/terminal/terminal.h"

enum {
  MAX_LINE_COLUMNS = 600
};

typedef struct {
  GString *html;
  LS_LIST(LsLabel) labels; /* each is cleared once it is written */
} Writer;

/* The classes are short since there is one for most tokens of the page. */
static const char *class_of(LsTokenKind kind) {
  static const char *const classes[LS_TOKEN_COMMENT + 1] = {
      [LS_TOKEN_KEYWORD] = "k", [LS_TOKEN_BUILTIN] = "t", [LS_TOKEN_FUNCTION] = "b",
      [LS_TOKEN_BLOCK] = "s b", [LS_TOKEN_BUFFER] = "b",  [LS_TOKEN_NUMBER] = "n",
      [LS_TOKEN_STRING] = "s",  [LS_TOKEN_COMMENT] = "c",
  };
  return classes[kind];
}

static void write_tokens(GString *html, LsDiffSide side) {
  const LsLine *line = side.line;
  int at = 0, limit = ls_terminal_fit(line->text, MAX_LINE_COLUMNS);
  gboolean in_mark = FALSE;
  for (int i = 0; i < line->tokens.len && line->tokens.items[i].start < limit; i++) {
    LsToken token = line->tokens.items[i];
    gboolean is_marked = side.marked && side.marked[i];
    const char *class = class_of(token.kind);
    g_string_append(html, in_mark && !is_marked ? "</mark>" : "");
    ls_html_text(html, line->text + at, token.start - at);
    g_string_append(html, is_marked && !in_mark ? "<mark>" : "");
    in_mark = is_marked;
    at = MIN(token.end, limit);
    if (class)
      g_string_append_printf(html, "<i class=\"%s\">", class);
    ls_html_text(html, line->text + token.start, at - token.start);
    g_string_append(html, class ? "</i>" : "");
  }
  g_string_append(html, in_mark ? "</mark>" : "");
  g_string_append(html, *line->text && line->text[limit] ? " …" : "");
}

static gboolean defines(const LsLine *line, LsId node) {
  for (int i = 0; line && i < line->subjects.len; i++)
    if (line->subjects.items[i] == node)
      return TRUE;
  return FALSE;
}

static void open_row(GString *html, const char *class, const char *sign, int number, int indent) {
  g_string_append_printf(html, "<div class=\"row%s\"><b>%.0d</b><b>%s</b><code>%*s", class, number,
                         sign, indent * LS_INDENT_WIDTH, "");
}

static void write_label(Writer *self, LsLabel *label, const char *sign, int indent) {
  open_row(self->html, " label", sign, 0, indent);
  ls_html_message(self->html, label->text);
  g_string_append(self->html, "</code></div>\n");
  *label = (LsLabel){0};
}

static void write_row(Writer *self, const LsDiffRow *row) {
  gboolean is_new = row->after.line != NULL;
  LsDiffSide side = is_new ? row->after : row->before;
  int indent = MAX(side.line->indent + (is_new ? 0 : side.shift), 0);
  if (row->change == LS_CHANGE_NONE)
    open_row(self->html, "", "", side.number, indent);
  else if (row->change == LS_CHANGE_MOVED)
    open_row(self->html, " moved", is_new ? "→" : "←", is_new ? side.number : 0, indent);
  else
    open_row(self->html, is_new ? " added" : " removed", is_new ? "+" : "−",
             is_new ? side.number : 0, indent);
  write_tokens(self->html, side);
  g_string_append(self->html, "</code></div>\n");
  for (int i = 0; i < self->labels.len; i++)
    if (defines(row->after.line, self->labels.items[i].node))
      write_label(self, &self->labels.items[i], "▲", indent);
}

static gboolean may_fold(const Writer *self, const LsDiffRow *row) {
  LS_EACH (label, self->labels)
    if (defines(row->after.line, label.node))
      return FALSE;
  return row->foldable;
}

static void write_gap(GString *html, int count, const char *kind) {
  g_string_append_printf(html, "<div class=\"gap\">%d %s line%s left out</div>\n", count, kind,
                         count == 1 ? "" : "s");
}

static void write_fold(Writer *self, LsDiffRows rows) {
  g_string_append_printf(self->html, "<details><summary>%d unchanged line%s</summary>\n", rows.len,
                         rows.len == 1 ? "" : "s");
  LS_EACH (row, rows)
    write_row(self, &row);
  g_string_append(self->html, "</details>\n");
}

int ls_html_diff(GString *html, const LsDiff *diff, LsDiffHtmlOptions options) {
  g_autoptr(LsArena) arena = ls_arena_new();
  Writer self = {html};
  LS_EACH (diag, options.diagnostics)
    ls_list_extend(arena, &self.labels, diag->labels);
  LsDiffRows rows = ls_diff_unified(arena, diff);
  gboolean keeps_folds = rows.len <= options.max_rows && !options.is_excerpt;

  g_string_append(html, "<div class=\"listing\">\n");
  int next = 0, n_written = 0;
  while (next < rows.len && n_written < options.max_rows) {
    int end = next;
    while (end < rows.len && may_fold(&self, &rows.items[end]))
      end++;
    if (end == next)
      write_row(&self, &rows.items[end++]);
    else if (keeps_folds)
      write_fold(&self, ls_list_slice(rows, next, end));
    else if (!options.is_excerpt || (next > 0 && end < rows.len))
      write_gap(html, end - next, "unchanged");
    n_written += keeps_folds ? end - next : 1;
    next = end;
  }
  if (next < rows.len)
    write_gap(html, rows.len - next, "further");
  for (int i = 0; i < self.labels.len; i++)
    if (self.labels.items[i].text)
      write_label(&self, &self.labels.items[i], "•", 0);
  g_string_append(html, "</div>\n");
  return n_written;
}

void ls_html_counts(GString *html, LsDiffCounts counts) {
  const int numbers[] = {[LS_GRAPH_MARK_ADDED] = counts.inserted,
                         [LS_GRAPH_MARK_REMOVED] = counts.removed,
                         [LS_GRAPH_MARK_MOVED] = counts.moved,
                         [LS_GRAPH_MARK_CHANGED] = counts.changed};
  for (LsGraphMark mark = LS_GRAPH_MARK_ADDED; mark <= LS_GRAPH_MARK_CHANGED; mark++)
    if (numbers[mark] > 0)
      g_string_append_printf(html, "<span class=\"count %s\" title=\"%d %s\">%s%d</span>",
                             ls_graph_mark_name(mark), numbers[mark], ls_graph_mark_name(mark),
                             ls_graph_mark_sign(mark), numbers[mark]);
}
