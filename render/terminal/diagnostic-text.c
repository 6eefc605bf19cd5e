#include "render/terminal/diagnostic-text.h"

#include "ir/core/edit.h"
#include "ir/core/walk.h"
#include "ir/text/print.h"
#include "render/diff/diff.h"
#include "render/terminal/sheet-text.h"

#include <string.h>

/* A longer line is cut down to the part round its mark. */
enum {
  LONGEST_LINE = 160,
  LEAD_IN = 60,
};

typedef struct {
  LsTerminal *terminal;
  LsArena *arena;
  const LsDiag *diag;
  int gutter; /* the width of the line number */
} Report;

static LsStyle style_of(LsSeverity severity) {
  static const LsStyle styles[] = {
      [LS_SEVERITY_ERROR] = LS_STYLE_RED,
      [LS_SEVERITY_WARNING] = LS_STYLE_YELLOW,
      [LS_SEVERITY_NOTE] = LS_STYLE_CYAN,
  };
  return styles[severity] | LS_STYLE_BOLD;
}

static void write_margin(const Report *report, const char *number, const char *rule) {
  ls_terminal_print(report->terminal, LS_STYLE_BLUE, "%*s%s", report->gutter, number, rule);
}

static void write_empty_margin(const Report *report) {
  write_margin(report, "", " |");
  ls_terminal_newline(report->terminal);
}

/* A line of source or IR, of which bytes [start, end) are on view. */
typedef struct {
  const char *text;
  int indent, start, end;
} Excerpt;

static const char *const ellipsis = "...";

static Excerpt write_excerpt(const Report *report, const char *number, int indent, const char *text,
                             int focus) {
  Excerpt excerpt = {text, indent, 0, ls_terminal_fit(text, LONGEST_LINE)};
  write_margin(report, number, " | ");
  ls_terminal_repeat(report->terminal, LS_STYLE_PLAIN, ' ', indent);
  if (text[excerpt.end] && focus >= excerpt.end) {
    excerpt.start = g_utf8_find_next_char(text + MAX(focus - LEAD_IN, 0), NULL) - text;
    excerpt.end = excerpt.start + ls_terminal_fit(text + excerpt.start, LONGEST_LINE);
    excerpt.indent += strlen(ellipsis);
    ls_terminal_write(report->terminal, LS_STYLE_DIM, ellipsis, -1);
  }
  ls_terminal_write(report->terminal, LS_STYLE_PLAIN, text + excerpt.start,
                    excerpt.end - excerpt.start);
  if (text[excerpt.end])
    ls_terminal_write(report->terminal, LS_STYLE_DIM, ellipsis, -1);
  ls_terminal_newline(report->terminal);
  return excerpt;
}

/* Puts carets under bytes [@start, @end) of the excerpt's line, and @label after them. */
static void write_mark(const Report *report, Excerpt excerpt, int start, int end,
                       const char *label) {
  start = CLAMP(start, excerpt.start, excerpt.end);
  end = CLAMP(end, start, excerpt.end);
  int lead =
      excerpt.indent + ls_terminal_columns(excerpt.text + excerpt.start, start - excerpt.start);
  int width = MAX(ls_terminal_columns(excerpt.text + start, end - start), 1);
  LsStyle style = style_of(report->diag->severity);
  write_margin(report, "", " | ");
  ls_terminal_repeat(report->terminal, LS_STYLE_PLAIN, ' ', lead);
  ls_terminal_repeat(report->terminal, style, '^', width);
  ls_terminal_write(report->terminal, LS_STYLE_PLAIN, " ", 1);
  ls_terminal_write(report->terminal, style & ~LS_STYLE_BOLD, label, -1);
  ls_terminal_newline(report->terminal);
}

static void write_source(const Report *report) {
  LsSpan span = report->diag->span;
  LsPosition position = ls_span_position(span);
  LsSpan line = ls_source_line(span.source, position.line);
  write_margin(report, "", "--> ");
  ls_terminal_print(report->terminal, LS_STYLE_PLAIN, "%s:%d:%d", span.source->name, position.line,
                    position.column);
  ls_terminal_newline(report->terminal);
  write_empty_margin(report);
  Excerpt excerpt = write_excerpt(report, ls_format(report->arena, "%d", position.line), 0,
                                  ls_span_text(report->arena, line), span.start - line.start);
  write_mark(report, excerpt, span.start - line.start, span.end - line.start, "");
}

static void write_remark(const Report *report, const char *heading, const char *text) {
  write_margin(report, "", " = ");
  ls_terminal_print(report->terminal, LS_STYLE_BOLD, "%s:", heading);
  /* Text of several lines is laid out in columns, so its lines start alike. */
  if (strchr(text, '\n')) {
    ls_terminal_newline(report->terminal);
    ls_terminal_lines(report->terminal, report->gutter + 5, text);
    return;
  }
  ls_terminal_write(report->terminal, LS_STYLE_PLAIN, " ", 1);
  ls_terminal_prose(report->terminal, LS_STYLE_PLAIN, report->gutter + strlen(heading) + 5, text);
}

/* The function that holds the first labelled statement, or else the main one. */
static const LsFunc *find_labelled_func(const LsDiag *diag, const LsModule *module) {
  const LsFunc *func;
  LS_EACH (label, diag->labels)
    if (ls_module_find_stmt(module, label.node, &func))
      return func;
  return ls_module_entry(module);
}

/* The line of each label, or -1. */
static int *locate_labels(const Report *report, const LsListing *listing) {
  int *lines = ls_new_array(report->arena, int, report->diag->labels.len);
  for (int i = 0; i < report->diag->labels.len; i++) {
    LsId node = report->diag->labels.items[i].node;
    const LsPlace *place = listing ? ls_listing_find(listing, node) : NULL;
    lines[i] = place ? place->start : -1;
  }
  return lines;
}

/* The labelled lines, and the loops and blocks round them. */
static gboolean *choose_lines(const Report *report, const LsListing *listing, const int *labelled) {
  gboolean *chosen = ls_new_array(report->arena, gboolean, listing->lines.len);
  for (int i = 0; i < report->diag->labels.len; i++) {
    int indent = G_MAXINT;
    for (int at = labelled[i]; at >= 0 && indent > 1; at--) {
      if (listing->lines.items[at].indent < indent) {
        indent = listing->lines.items[at].indent;
        chosen[at] = TRUE;
      }
    }
  }
  return chosen;
}

/* The token that names @node, or else all of the line. */
static LsToken extent_of(const LsLine *line, LsId node) {
  LS_EACH (token, line->tokens)
    if (token.node == node)
      return token;
  return (LsToken){.end = strlen(line->text)};
}

static void write_labelled_line(const Report *report, const LsLine *line, int index,
                                const int *labelled) {
  int indent = MAX(line->indent - 1, 0) * LS_INDENT_WIDTH;
  Excerpt excerpt = {0};
  for (int i = 0; i < report->diag->labels.len; i++) {
    LsLabel label = report->diag->labels.items[i];
    if (labelled[i] != index)
      continue;
    LsToken token = extent_of(line, label.node);
    if (!excerpt.text || token.start >= excerpt.end || token.start < excerpt.start)
      excerpt = write_excerpt(report, "", indent, line->text, token.start);
    write_mark(report, excerpt, token.start, token.end, label.text);
  }
  if (!excerpt.text)
    write_excerpt(report, "", indent, line->text, 0);
}

static void write_labels(const Report *report, const LsTimeline *timeline) {
  const LsDiag *diag = report->diag;
  int step = timeline ? ls_timeline_shown_step(timeline, diag->step) : -1;
  const LsModule *module = step >= 0 ? ls_timeline_snapshot(timeline, step)->module : NULL;
  const LsFunc *func = module ? find_labelled_func(diag, module) : NULL;
  const LsListing *listing =
      func ? ls_listing_of_func(report->arena, func, timeline->dialect) : NULL;
  const int *labelled = locate_labels(report, listing);
  const gboolean *chosen = listing ? choose_lines(report, listing, labelled) : NULL;

  gboolean first = TRUE;
  for (int i = 0; listing && i < listing->lines.len; i++) {
    if (chosen[i] && first) {
      write_margin(report, "", "::: ");
      ls_terminal_print(report->terminal, LS_STYLE_PLAIN, "the program at step %d", step);
      ls_terminal_newline(report->terminal);
      write_empty_margin(report);
      first = FALSE;
    }
    if (chosen[i])
      write_labelled_line(report, &listing->lines.items[i], i, labelled);
  }
  for (int i = 0; i < diag->labels.len; i++)
    if (labelled[i] < 0)
      write_remark(report, "note", diag->labels.items[i].text);
}

static void write_fix(const Report *report, const LsFix *fix) {
  write_remark(report, fix->checked ? "fix (checked)" : "fix",
               fix->evidence ? ls_format(report->arena, "%s (%s)", fix->title, fix->evidence)
                             : fix->title);
  const LsSource *source = fix->edits.len > 0 ? fix->edits.items[0].span.source : NULL;
  if (!source)
    return;
  LsSnapshot before = {.kind = LS_SNAPSHOT_TEXT, .text = source->text};
  LsSnapshot after = {.kind = LS_SNAPSHOT_TEXT,
                      .text = ls_edits_apply(report->arena, source, fix->edits)};
  const LsDiff *diff = ls_diff_snapshots(report->arena, &before, &after, (LsDiffOptions){0});
  LsDiffRows rows = ls_diff_unified(report->arena, diff);
  LS_EACH (row, rows) {
    if (row.change == LS_CHANGE_NONE)
      continue;
    ls_terminal_repeat(report->terminal, LS_STYLE_PLAIN, ' ', report->gutter + 3);
    if (row.after.line)
      ls_terminal_print(report->terminal, LS_STYLE_GREEN, "+ %s", row.after.line->text);
    else
      ls_terminal_print(report->terminal, LS_STYLE_RED, "- %s", row.before.line->text);
    ls_terminal_newline(report->terminal);
  }
}

void ls_terminal_diagnostic(LsTerminal *terminal, const LsTimeline *timeline, const LsDiag *diag,
                            gboolean advises) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const char *number = ls_format(arena, "%d", ls_span_position(diag->span).line);
  Report report = {terminal, arena, diag, MAX(strlen(number), 2)};

  const char *heading =
      ls_format(arena, "%s[%s]", ls_severity_name(diag->severity), diag->code->name);
  ls_terminal_write(terminal, style_of(diag->severity), heading, -1);
  ls_terminal_write(terminal, LS_STYLE_BOLD, ": ", -1);
  ls_terminal_prose(terminal, LS_STYLE_BOLD, strlen(heading) + 2, diag->message);
  if (diag->span.source)
    write_source(&report);
  if (diag->comparison)
    ls_terminal_comparison(terminal, diag->comparison, report.gutter + 1);
  else if (diag->labels.len > 0)
    write_labels(&report, timeline);
  LS_EACH (note, diag->notes)
    write_remark(&report, "note", note);
  if (diag->tvm_says)
    write_remark(&report, "TVM reports", diag->tvm_says);
  /* A fault in the input breaks no rule that needs defending. */
  if (advises && !g_str_has_prefix(diag->code->name, "input/"))
    write_remark(&report, "why", diag->code->why);
  if (advises && diag->fixes.len == 0)
    write_remark(&report, "help", diag->code->advice);
  LS_EACH (fix, diag->fixes)
    write_fix(&report, &fix);
}

void ls_terminal_diagnostics(LsTerminal *terminal, const LsTimeline *timeline) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  LS_EACH (diag, timeline->diagnostics) {
    if (g_hash_table_size(seen) > 0)
      ls_terminal_newline(terminal);
    gboolean is_first = g_hash_table_add(seen, (void *)diag->code);
    ls_terminal_diagnostic(terminal, timeline, diag,
                           is_first && diag->severity != LS_SEVERITY_NOTE);
  }
}

static void write_heading(LsTerminal *terminal, const char *heading) {
  ls_terminal_newline(terminal);
  ls_terminal_write(terminal, LS_STYLE_BOLD, heading, -1);
  ls_terminal_newline(terminal);
}

static void write_section(LsTerminal *terminal, const char *heading, const char *text) {
  write_heading(terminal, heading);
  ls_terminal_repeat(terminal, LS_STYLE_PLAIN, ' ', 2);
  ls_terminal_prose(terminal, LS_STYLE_PLAIN, 2, text);
}

void ls_terminal_code(LsTerminal *terminal, const LsCode *code) {
  ls_terminal_print(terminal, LS_STYLE_BOLD, "%s: ", code->name);
  ls_terminal_prose(terminal, LS_STYLE_PLAIN, strlen(code->name) + 2, code->summary);
  write_section(terminal, "Why", code->why);
  write_section(terminal, "What to do", code->advice);
  write_heading(terminal, "Example");
  ls_terminal_lines(terminal, 2, code->example);
}
