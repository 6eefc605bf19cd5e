#include "render/report/diagnostic-html.h"

#include "ir/core/edit.h"
#include "render/report/diff-html.h"
#include "render/report/html.h"
#include "render/terminal/sheet-text.h"

#include <string.h>

enum {
  MAX_FIX_ROWS = 60
};

void ls_html_severity(GString *html, LsSeverity severity) {
  static const char *const signs[] = {
      [LS_SEVERITY_ERROR] = "✕", [LS_SEVERITY_WARNING] = "▲", [LS_SEVERITY_NOTE] = "•"};
  const char *name = ls_severity_name(severity);
  g_string_append_printf(html, "<span class=\"chip %s\">%s %s</span>", name, signs[severity], name);
}

/* Text of several lines is laid out in columns. */
static void write_remark(GString *html, const char *heading, const char *text) {
  if (!text)
    return;
  g_string_append_printf(html, "<dt>%s</dt>", heading);
  ls_html_element(html, "dd", strchr(text, '\n') ? "columns" : "", text);
}

static void write_comparison(GString *html, const LsComparison *comparison) {
  g_autoptr(GString) sheet = g_string_new(NULL);
  ls_terminal_comparison(&(LsTerminal){sheet}, comparison, 0);
  g_string_append(html, "<pre tabindex=\"0\">");
  ls_html_lines(html, sheet->str);
  g_string_append(html, "</pre>\n");
}

static void write_fix(GString *html, const LsFix *fix) {
  g_autoptr(LsArena) arena = ls_arena_new();
  g_string_append(html, "<div class=\"fix\"><p><strong>Fix:</strong> ");
  ls_html_message(html, fix->title);
  if (fix->checked)
    ls_html_element(html, "span", "chip good",
                    fix->evidence ? ls_format(arena, "✓ checked: %s", fix->evidence) : "✓ checked");
  g_string_append(html, "</p>\n");
  const LsSource *source = fix->edits.len > 0 ? fix->edits.items[0].span.source : NULL;
  if (source) {
    LsSnapshot before = {.kind = LS_SNAPSHOT_TEXT, .text = source->text};
    LsSnapshot after = {.kind = LS_SNAPSHOT_TEXT,
                        .text = ls_edits_apply(arena, source, fix->edits)};
    ls_html_diff(html, ls_diff_snapshots(arena, &before, &after, (LsDiffOptions){0}),
                 (LsDiffHtmlOptions){.max_rows = MAX_FIX_ROWS, .is_excerpt = TRUE});
  }
  g_string_append(html, "</div>\n");
}

void ls_html_diagnostic(GString *html, const LsDiag *diag, int number, const char *place) {
  g_string_append_printf(html, "<article class=\"problem %s\" id=\"problem-%d\"><p class=\"meta\">",
                         ls_severity_name(diag->severity), number);
  ls_html_severity(html, diag->severity);
  g_string_append_printf(html, "<code>%s</code>%s</p>\n", diag->code->name, place);
  ls_html_element(html, "h3", "message", diag->message);
  if (diag->comparison)
    write_comparison(html, diag->comparison);
  g_string_append(html, "<dl>");
  LS_EACH (note, diag->notes)
    write_remark(html, "Note", note);
  write_remark(html, "TVM reports", diag->tvm_says);
  if (diag->severity != LS_SEVERITY_NOTE) {
    write_remark(html, "Why", diag->code->why);
    write_remark(html, "What to do", diag->fixes.len == 0 ? diag->code->advice : NULL);
  }
  g_string_append(html, "</dl>\n");
  LS_EACH (fix, diag->fixes)
    write_fix(html, &fix);
  g_string_append(html, "</article>\n");
}
