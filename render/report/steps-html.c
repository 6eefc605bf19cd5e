/* The sections of the steps. A big dump must still give a page that can be mailed and opened, so
 * the steps share budgets, and those with problems are served first. */
#include "render/graph/graph.h"
#include "render/graph/helper.h"
#include "render/report/diagnostic-html.h"
#include "render/report/diff-html.h"
#include "render/report/graph-svg.h"
#include "render/report/html.h"
#include "render/report/page.h"
#include "render/terminal/terminal.h"

enum {
  MAX_ROWS = 12000,
  FEWEST_ROWS = 8, /* that are worth showing of a step */
  ROWS_FOR_A_PROBLEM = 400,
  MAX_GRAPHS = 40,
  MAX_GRAPH_NODES = 120,
  LAYOUT_TIMEOUT_MS = 10000,
  MAX_CAPTIONS = 8,
  MAX_CALL_COLUMNS = 200,
};

typedef struct {
  int rows, graphs;
  int steps; /* that have yet to take their share */
} Budget;

int ls_page_line(const LsPage *page, LsSpan span) {
  int line = span.source == page->timeline->source ? ls_span_position(span).line : 0;
  return line <= LS_PAGE_MAX_SCRIPT_LINES ? line : 0;
}

static const char *link_to_line(const LsPage *page, LsSpan span) {
  int line = ls_page_line(page, span);
  return line ? ls_format(page->arena, "<a href=\"#line-%d\">line %d</a>", line, line) : "";
}

LsDiags ls_page_write_problems(const LsPage *page, GString *html, int step) {
  LsDiags found = {0};
  for (int i = 0; i < page->diagnostics.len; i++) {
    LsDiag *diag = page->diagnostics.items[i];
    if (diag->step != step)
      continue;
    ls_html_diagnostic(html, diag, i + 1, link_to_line(page, diag->span));
    ls_list_push(page->arena, &found, diag);
  }
  return found;
}

void ls_page_write_badge(const LsPage *page, GString *html, int step, gboolean in_words) {
  static const struct {
    const char *class, *sign;
  } verdicts[] = {[LS_VERDICT_NONE] = {"", ""},
                  [LS_VERDICT_PROVED] = {"good", "✔"},
                  [LS_VERDICT_TESTED] = {"good", "≈"},
                  [LS_VERDICT_UNKNOWN] = {"warning", "?"},
                  [LS_VERDICT_DIFFERS] = {"error", "≠"}};
  LsStepStatus status = page->steps[step].summary.status;
  LsVerdict verdict = page->steps[step].verification.verdict;
  const char *word = status == LS_STEP_OK ? ls_verdict_name(verdict) : ls_step_status_name(status);
  const char *class = status == LS_STEP_FAILED ? "error" : verdicts[verdict].class;
  const char *sign = status == LS_STEP_FAILED    ? "✕"
                     : status == LS_STEP_SKIPPED ? "⊘"
                                                 : verdicts[verdict].sign;
  if (in_words && word)
    g_string_append_printf(html, "<span class=\"chip %s\">%s %s</span>", class, sign, word);
  else if (word)
    g_string_append_printf(html, "<span class=\"sign %s\" role=\"img\" aria-label=\"%s\">%s</span>",
                           class, word, sign);
  else if (!in_words)
    g_string_append(html, "<span class=\"sign\"></span>");
}

static void write_heading(const LsPage *page, GString *html, const LsStep *step) {
  const LsPageStep *facts = &page->steps[step->index];
  g_string_append_printf(html, "<section class=\"step%s\" id=\"step-%d\" tabindex=\"-1\">",
                         facts->is_idle ? " idle" : "", step->index);
  g_string_append_printf(html, "<h2><a href=\"#step-%d\">%d</a> ", step->index, step->index);
  ls_html_message(html, step->title);
  g_string_append(html, "</h2>\n<p class=\"meta\">");
  ls_page_write_badge(page, html, step->index, TRUE);
  if (!facts->is_idle)
    ls_html_element(html, "span", "reason", facts->verification.reason);
  else if (facts->summary.status == LS_STEP_OK)
    g_string_append(html, "<span>no change</span>");
  if (step->parent >= 0 && step->parent != step->index - 1)
    g_string_append_printf(html, "<a href=\"#step-%d\">from step %d</a>", step->parent,
                           step->parent);
  g_string_append_printf(html, "%s</p>\n", link_to_line(page, step->span));
}

static void write_call(const LsPage *page, GString *html, const LsStep *step) {
  if (!step->span.source || !(step->primitive || step->stages) || step->parent < 0)
    return;
  LsSpan line = ls_source_line(step->span.source, ls_span_position(step->span).line);
  g_autofree char *text = g_strstrip(g_strdup(ls_span_text(page->arena, line)));
  g_string_append(html, "<p class=\"call\"><code>");
  ls_html_text(html, text, ls_terminal_fit(text, MAX_CALL_COLUMNS));
  g_string_append(html, "</code></p>\n");
}

static void write_captions(GString *html, LsStrings captions) {
  if (captions.len == 0)
    return;
  g_string_append(html, "<ul class=\"captions\">");
  LS_EACH (caption, ls_list_slice(captions, 0, MIN(captions.len, MAX_CAPTIONS)))
    ls_html_element(html, "li", "", caption);
  if (captions.len > MAX_CAPTIONS)
    g_string_append_printf(html, "<li>and %d more</li>", captions.len - MAX_CAPTIONS);
  g_string_append(html, "</ul>\n");
}

static void write_omission(GString *html, const char *what, const char *command, int step) {
  g_string_append_printf(html,
                         "<p class=\"omitted\">%s left out to keep this page small: "
                         "<code>loopscope %s --step %d</code></p>\n",
                         what, command, step);
}

static void write_graph(LsPage *page, GString *html, LsArena *scratch, int step, LsDiags problems,
                        Budget *budget) {
  const LsGraphKind *kind = ls_graph_default_kind(page->timeline, step);
  if (!kind || page->omission)
    return;
  /* The dataflow hides what most calls do. */
  const LsGraphKind *loops = ls_graph_kind_find("loops");
  if (page->timeline->steps.items[step]->primitive && problems.len == 0 &&
      page->steps[step].counts.inserted + page->steps[step].counts.moved > 0)
    kind = loops;
  LsPicture *picture = budget->graphs > 0 || problems.len > 0
                           ? ls_graph_of_step(scratch, page->timeline, step, kind, NULL)
                           : NULL;
  if (!picture || picture->nodes.len > MAX_GRAPH_NODES || budget->graphs <= -MAX_GRAPHS) {
    write_omission(html, "The graph is", "graph", step);
    return;
  }
  if (picture->nodes.len == 0)
    return;
  LS_EACH (diag, problems)
    ls_picture_mark_faults(picture, diag);
  budget->graphs--;
  g_autoptr(GError) error = NULL;
  LsGraphOptions options = {.timeout_ms = LAYOUT_TIMEOUT_MS, .cancellable = page->cancellable};
  const LsGraphLayout *layout = ls_graph_lay_out(scratch, picture, &options, &error);
  if (!layout) {
    page->omission = ls_strdup(page->arena, error->message);
    return;
  }
  g_string_append_printf(html, "<details class=\"graph\" open><summary>%s</summary>", kind->title);
  ls_html_graph(html, picture, layout);
  g_string_append(html, "</details>\n");
}

static void write_body(LsPage *page, GString *html, const LsStep *step, Budget *budget) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  write_call(page, html, step);
  LsDiags problems = ls_page_write_problems(page, html, step->index);
  int share = budget->rows / budget->steps--;
  int max_rows = problems.len > 0 ? MAX(share, ROWS_FOR_A_PROBLEM) : MAX(share, FEWEST_ROWS);
  if (budget->rows <= 0 && problems.len == 0) {
    write_omission(html, "The diff is", "diff", step->index);
    return;
  }
  if (ls_timeline_shown_step(page->timeline, step->index) < 0)
    return;
  gboolean has_own = page->steps[step->index].summary.kind != LS_SNAPSHOT_NONE;
  const LsDiff *diff =
      ls_diff_steps(scratch, page->timeline, has_own ? step->parent : -1, step->index);
  page->steps[step->index].counts = diff->counts;
  write_captions(html, diff->captions);
  if (!has_own)
    g_string_append_printf(html, "<p class=\"omitted\">The program is still that of step %d.</p>\n",
                           ls_timeline_shown_step(page->timeline, step->index));
  g_string_append(html, "<div class=\"views\">");
  budget->rows -= ls_html_diff(html, diff, (LsDiffHtmlOptions){problems, max_rows});
  write_graph(page, html, scratch, step->index, problems, budget);
  g_string_append(html, "</div>\n");
}

static gboolean is_idle(const LsPage *page, const LsStep *step) {
  LS_EACH (diag, page->diagnostics)
    if (diag->step == step->index)
      return FALSE;
  LsStepSummary summary = page->steps[step->index].summary;
  if (summary.status != LS_STEP_OK)
    return summary.status == LS_STEP_SKIPPED;
  return step->parent >= 0 && summary.kind != LS_SNAPSHOT_NONE && !summary.changed;
}

void ls_page_write_steps(LsPage *page, GString *html) {
  Budget budget = {MAX_ROWS, MAX_GRAPHS};
  LS_EACH (step, page->timeline->steps) {
    page->steps[step->index].is_idle = is_idle(page, step);
    budget.steps += !page->steps[step->index].is_idle;
  }
  LS_EACH (step, page->timeline->steps) {
    if (g_cancellable_is_cancelled(page->cancellable))
      return;
    write_heading(page, html, step);
    if (!page->steps[step->index].is_idle)
      write_body(page, html, step, &budget);
    g_string_append(html, "</section>\n");
  }
}
