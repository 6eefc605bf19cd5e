#include "render/report/report.h"

#include "ir/load/fix/deadline.h"
#include "ir/load/fix/fix.h"
#include "render/report/diagnostic-html.h"
#include "render/report/diff-html.h"
#include "render/report/graph-svg.h"
#include "render/report/html.h"
#include "render/report/page.h"
#include "render/report/report-resources.h"
#include "render/terminal/terminal.h"

#include <string.h>

enum {
  MAX_DIAGNOSTICS = 100,
  MAX_SEARCHES = 8,
  MAX_FIXES = 2,
  MAX_SEARCH_SECONDS = 10, /* for them all */
  MAX_SCRIPT_COLUMNS = 300,
};

static const char *read_resource(LsArena *arena, const char *name) {
  const char *path = ls_format(arena, "/org/loopscope/report/%s", name);
  g_autoptr(GBytes) bytes = g_resource_lookup_data(ls_report_get_resource(), path, 0, NULL);
  return ls_strdup(arena, g_bytes_get_data(bytes, NULL));
}

static LsDiags verify_steps(LsPage *page) {
  g_autoptr(LsVerifier) verifier = ls_verifier_new(page->timeline);
  LsDiags found = {0};
  LS_EACH (step, page->timeline->steps) {
    if (g_cancellable_is_cancelled(page->cancellable))
      break;
    LsVerification result =
        ls_verifier_check(verifier, page->arena, step->index, page->cancellable);
    page->steps[step->index].verification = result;
    ls_list_extend(page->arena, &found, result.diagnostics);
  }
  return found;
}

static void choose_diagnostics(LsPage *page, LsDiags all, LsLoadOptions loading) {
  g_autoptr(LsDeadline) deadline =
      ls_deadline_new(MAX_SEARCH_SECONDS * G_TIME_SPAN_SECOND, loading.cancellable);
  loading.cancellable = ls_deadline_cancellable(deadline);
  for (LsSeverity severity = LS_SEVERITY_ERROR; severity <= LS_SEVERITY_NOTE; severity++) {
    LS_EACH (diag, all) {
      if (diag->severity != severity || page->diagnostics.len == MAX_DIAGNOSTICS)
        continue;
      LsDiag *copy = ls_arena_copy(page->arena, diag, sizeof *diag);
      if (page->diagnostics.len < MAX_SEARCHES)
        copy->fixes = ls_fixes_find(page->arena, page->timeline, diag, MAX_FIXES, &loading);
      ls_list_push(page->arena, &page->diagnostics, copy);
    }
  }
}

/* The folders of a path say who made the report, and nothing about the input. */
static void write_name(const LsPage *page, GString *html) {
  const char *name = page->timeline->name;
  g_autofree char *base = g_filename_display_basename(name);
  ls_html_text(html, g_str_equal(name, "-") ? "Standard input" : base, -1);
}

/* The policy lets the page run its own script, and load nothing. */
static void write_head(const LsPage *page, GString *html, const char *script) {
  guint8 digest[32];
  gsize size = sizeof digest;
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  g_checksum_update(checksum, (const guchar *)script, -1);
  g_checksum_get_digest(checksum, digest, &size);
  g_autofree char *hash = g_base64_encode(digest, size);
  g_string_append_printf(html,
                         "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                         "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src "
                         "'none'; style-src 'unsafe-inline'; script-src 'sha256-%s'\">\n"
                         "<meta name=\"viewport\" content=\"width=device-width\">\n"
                         "<meta name=\"generator\" content=\"Loopscope " LS_VERSION "\">\n<title>",
                         hash);
  write_name(page, html);
  g_string_append(html, " – Loopscope</title>\n<style>\n");
  ls_css_palette(html);
  g_string_append_printf(html, "%s</style>\n</head>\n", read_resource(page->arena, "report.css"));
}

static void write_tally(GString *html, const char *class, int count, const char *noun,
                        const char *ending) {
  if (count > 0)
    g_string_append_printf(html, "<span class=\"chip %s\">%d %s%s</span>", class, count, noun,
                           count == 1 ? "" : ending);
}

static void write_header(const LsPage *page, GString *html, LsDiags all) {
  int severities[LS_SEVERITY_NOTE + 1] = {0}, verdicts[LS_VERDICT_DIFFERS + 1] = {0};
  LS_EACH (diag, all)
    severities[diag->severity]++;
  LS_EACH (step, page->timeline->steps)
    verdicts[page->steps[step->index].verification.verdict]++;
  g_string_append(html, "<header><h1>");
  write_name(page, html);
  g_string_append(html, "</h1>\n<p class=\"meta\">");
  write_tally(html, "", page->timeline->steps.len - 1, "step", "s");
  write_tally(html, "error", severities[LS_SEVERITY_ERROR], "error", "s");
  write_tally(html, "warning", severities[LS_SEVERITY_WARNING], "warning", "s");
  if (severities[LS_SEVERITY_ERROR] == 0)
    g_string_append(html, "<span class=\"chip good\">no errors</span>");
  write_tally(html, "good", verdicts[LS_VERDICT_PROVED], "proved", "");
  write_tally(html, "good", verdicts[LS_VERDICT_TESTED], "tested", "");
  write_tally(html, "warning", verdicts[LS_VERDICT_UNKNOWN], "unknown", "");
  write_tally(html, "error", verdicts[LS_VERDICT_DIFFERS], "changing the values", "");
  g_string_append(html, "</p></header>\n");
}

static void write_navigation(const LsPage *page, GString *html) {
  g_string_append(html, "<nav aria-label=\"Steps\"><p class=\"brand\">Loopscope report"
                        "<button id=\"style\" hidden>Dark</button></p>\n<ol>\n");
  LS_EACH (step, page->timeline->steps) {
    g_string_append_printf(html, "<li><a href=\"#step-%d\"%s>", step->index,
                           page->steps[step->index].is_idle ? " class=\"idle\"" : "");
    ls_page_write_badge(page, html, step->index, FALSE);
    g_string_append_printf(html, "<b>%d</b><span class=\"name\" title=\"", step->index);
    ls_html_text(html, step->title, -1);
    g_string_append(html, "\">");
    ls_html_message(html, step->title);
    g_string_append(html, "</span>");
    ls_html_counts(html, page->steps[step->index].counts);
    g_string_append(html, "</a></li>\n");
  }
  if (page->timeline->source)
    g_string_append(html, "<li><a href=\"#script\"><span class=\"sign\"></span><b></b>"
                          "<span class=\"name\">Source</span></a></li>\n");
  g_string_append(html, "</ol>\n<p id=\"keys\" hidden><kbd>j</kbd> <kbd>k</kbd> steps &nbsp; "
                        "<kbd>p</kbd> problems &nbsp; <kbd>u</kbd> unfold</p></nav>\n");
}

static void write_problem_list(const LsPage *page, GString *html, int total) {
  if (total == 0)
    return;
  g_string_append(html, "<section id=\"problems\"><h2>Problems</h2>\n<ul>\n");
  for (int i = 0; i < page->diagnostics.len; i++) {
    const LsDiag *diag = page->diagnostics.items[i];
    g_string_append(html, "<li>");
    ls_html_severity(html, diag->severity);
    g_string_append_printf(html, "<a href=\"#problem-%d\">", i + 1);
    if (diag->step >= 0)
      g_string_append_printf(html, "Step %d: ", diag->step);
    ls_html_message(html, diag->message);
    g_string_append(html, "</a></li>\n");
  }
  if (total > page->diagnostics.len)
    g_string_append_printf(html, "<li>%d more are left out: <code>loopscope check</code></li>\n",
                           total - page->diagnostics.len);
  g_string_append(html, "</ul>\n");
  ls_page_write_problems(page, html, -1);
  g_string_append(html, "</section>\n");
}

static void write_script_line(GString *html, LsSpan line, int number, int step,
                              gboolean is_faulty) {
  g_autoptr(GString) text = g_string_new_len(line.source->text + line.start, line.end - line.start);
  g_string_replace(text, "\t", "    ", 0);
  int length = ls_terminal_fit(text->str, MAX_SCRIPT_COLUMNS);
  g_string_append_printf(html, "<div class=\"row%s\" id=\"line-%d\"><b>%d</b><b>%s</b><code>",
                         is_faulty ? " label" : "", number, number, is_faulty ? "✕" : "");
  ls_html_text(html, text->str, MIN((gsize)length, text->len));
  g_string_append_printf(html, "%s</code>", (gsize)length < text->len ? " …" : "");
  if (step > 0)
    g_string_append_printf(html, "<a href=\"#step-%d\">step %d</a>", step, step);
  g_string_append(html, "</div>\n");
}

static void write_script(const LsPage *page, GString *html) {
  const LsSource *source = page->timeline->source;
  int n_lines = MIN(source->n_lines, LS_PAGE_MAX_SCRIPT_LINES);
  int *steps = ls_new_array(page->arena, int, n_lines + 1);
  gboolean *is_faulty = ls_new_array(page->arena, gboolean, n_lines + 1);
  for (int i = page->timeline->steps.len - 1; i > 0; i--)
    steps[ls_page_line(page, page->timeline->steps.items[i]->span)] = i;
  LS_EACH (diag, page->diagnostics)
    is_faulty[ls_page_line(page, diag->span)] |= diag->severity == LS_SEVERITY_ERROR;

  g_string_append(html, "<section id=\"script\" tabindex=\"-1\"><h2>Source</h2>\n"
                        "<div class=\"listing\">\n");
  for (int line = 1; line <= n_lines; line++)
    write_script_line(html, ls_source_line(source, line), line, steps[line], is_faulty[line]);
  if (n_lines < source->n_lines)
    g_string_append_printf(html, "<div class=\"gap\">%d further lines left out</div>\n",
                           source->n_lines - n_lines);
  g_string_append(html, "</div></section>\n");
}

static void write_footer(const LsPage *page, GString *html, gboolean is_verified) {
  g_string_append(html, "<footer><p>Made by Loopscope " LS_VERSION ". Lines and nodes are marked + "
                        "added, − removed, → moved and ~ changed. ");
  g_string_append(html, is_verified ? "A proved step keeps every output for all inputs; a tested "
                                      "one kept them on seeded inputs."
                                    : "The steps were not verified.");
  g_string_append(html, "</p>");
  if (page->omission)
    ls_html_element(html, "p", "",
                    ls_format(page->arena, "Graphs are missing: %s.", page->omission));
  g_string_append(html, "</footer>\n");
}

LsReport ls_html_report(LsArena *arena, const LsTimeline *timeline, LsReportOptions options) {
  LsPage page = {arena, timeline, options.loading.cancellable,
                 ls_new_array(arena, LsPageStep, timeline->steps.len)};
  LsDiags all = ls_list_copy(arena, timeline->diagnostics);
  if (!ls_timeline_survey(timeline, NULL, NULL, page.cancellable))
    return (LsReport){0};
  LS_EACH (step, timeline->steps) {
    page.steps[step->index].summary = ls_timeline_summary(arena, timeline, step->index);
    ls_list_extend(arena, &all, page.steps[step->index].summary.diagnostics);
  }
  if (options.verify)
    ls_list_extend(arena, &all, verify_steps(&page));
  choose_diagnostics(&page, all, options.loading);
  g_autoptr(GString) steps = g_string_new(NULL);
  ls_page_write_steps(&page, steps);
  if (g_cancellable_is_cancelled(page.cancellable))
    return (LsReport){0};

  const char *script = read_resource(arena, "report.js");
  GString *html = g_string_new(NULL);
  write_head(&page, html, script);
  g_string_append(html, "<body>\n<a class=\"skip\" href=\"#report\">Skip the list of steps</a>\n");
  write_navigation(&page, html);
  g_string_append(html, "<main id=\"report\" tabindex=\"-1\">\n");
  write_header(&page, html, all);
  write_problem_list(&page, html, all.len);
  g_string_append(html, steps->str);
  if (timeline->source)
    write_script(&page, html);
  write_footer(&page, html, options.verify);
  g_string_append_printf(html, "</main>\n<script>%s</script>\n</body>\n</html>\n", script);
  return (LsReport){ls_arena_adopt(arena, g_string_free(html, FALSE), g_free), all, page.omission};
}
