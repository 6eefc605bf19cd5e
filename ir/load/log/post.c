/* Code among prose. The prose becomes comments, so that saving the result loses none of it. */
#include "ir/load/log/log.h"
#include "ir/load/log/reading.h"
#include "ir/load/log/tidy.h"

#include <string.h>

enum {
  MAX_UNREAD_LINES = 12,
  MIN_HEADERS = 3, /* with fewer, a script that has no indentation is still being typed */
};

static const char OPENER[] =
    "^(?:(?:import|from) [\\w.]++(?: (?:import|as) .*+|, .*+)?$|"
    "(?:def|class|for|with|if|elif|while|except) .*(?::|[,(])(?: *+#.*+)?$|(?:else|try|finally):|"
    "return\\b[^.]*+(?:\\.\\w[^.]*+)*+$|assert |@[\\w.]++(?:\\(.*)?$|"
    "[A-Za-z_(][\\w.]*+(?:, ?\\w++)*+,?\\)? *+[-+*/]?= *+[^\\s=]|\\w++: [TR]\\.|"
    "[A-Za-z_][\\w.]*+\\[.*\\] *+[-+*]?= |[A-Za-z_][\\w.]*+[\\[(].*[(),](?: *+#.*+)?$)";

static int count_brackets(const char *line) {
  int depth = 0;
  for (const char *at = line; *at && *at != '#'; at++)
    depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
  return depth;
}

static LsStrings comment_out_prose(LsArena *arena, const LsSource *source) {
  g_autoptr(GRegex) opener = g_regex_new(OPENER, G_REGEX_RAW, 0, NULL);
  LsStrings lines = {0};
  gboolean in_code = FALSE;
  int depth = 0;
  for (int number = 1; number <= source->n_lines; number++) {
    const char *line = ls_span_text(arena, ls_source_line(source, number));
    gboolean continues = in_code && (!*line || strchr(" \t)]}#", *line) || depth > 0);
    gboolean is_old_ir = g_str_has_prefix(line, "primfn(");
    in_code = continues || (!is_old_ir && g_regex_match(opener, line, 0, NULL));
    depth = in_code && *line ? depth + count_brackets(line) : 0;
    ls_list_push(arena, &lines,
                 in_code || !*line || *line == '#' ? line : ls_format(arena, "# %s", line));
  }
  return lines;
}

/* People leave their imports out of a post. They go in front of its first line, if that is free. */
static void add_imports(LsArena *arena, LsStrings lines, const char *text) {
  if (strchr("#", *lines.items[0]) && strstr(text, "te.") && !strstr(text, "import te") &&
      !strstr(text, "# from tvm.script"))
    lines.items[0] =
        ls_format(arena, "import tvm; from tvm import te, tir, topi  %s", lines.items[0]);
}

static int first_bad_line(const char *text) {
  g_autoptr(LsArena) arena = ls_arena_new();
  return ls_first_bad_line(ls_source_new(arena, "", text, strlen(text)));
}

static void warn(const LsLog *log, LsDiags *warnings, int line, const char *message) {
  LsDiag *warning =
      ls_diag_new(log->arena, "input/guessed", ls_source_line(log->source, line), "%s", message);
  warning->severity = LS_SEVERITY_WARNING;
  ls_list_push(log->arena, warnings, warning);
}

const LsTimeline *ls_log_script(const LsLog *log, LsDiags *warnings) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  LsStrings lines = comment_out_prose(scratch, log->source);
  add_imports(scratch, lines, log->source->text);
  for (int n_unread = 0;; n_unread++) {
    const char *text = ls_strings_join(scratch, lines, "\n");
    int bad = first_bad_line(text);
    const char *indented = bad ? ls_reindent(scratch, text) : NULL;
    int still_bad = indented ? first_bad_line(indented) : bad;
    if (bad && !still_bad)
      warn(log, warnings, MIN(bad, lines.len),
           "the code has lost its indentation, which is guessed from where its names are used");
    if (!still_bad || still_bad > lines.len || n_unread == MAX_UNREAD_LINES ||
        strchr("#", *lines.items[still_bad - 1]))
      return ls_log_load(log, indented ? indented : text);
    warn(log, warnings, still_bad, "this line is not Python, and is left out");
    lines.items[still_bad - 1] = ls_format(scratch, "# %s", lines.items[still_bad - 1]);
  }
}

void ls_log_take_script(const LsLog *log, const LsTimeline *script, LsDiags warnings) {
  LS_EACH (step, script->steps)
    ls_timeline_add_step(log->timeline, *step);
  LS_EACH (diag, script->diagnostics)
    ls_timeline_add_diag(log->timeline, diag, diag->step);
  LS_EACH (warning, warnings)
    ls_timeline_add_diag(log->timeline, warning, -1);
  log->timeline->source = script->source;
  log->timeline->dialect = script->dialect;
  log->timeline->intrinsics = script->intrinsics;
}

static gboolean starts_with_prose(const LsSource *source) {
  return g_regex_match_simple(
      "\\A(?:[ "
      "\\t]*+(?:#.*+)?\\r?\\n)*+(?!(?:import|from|def|class|for|with|if|while|assert|try)\\b)"
      "(?:\\[\\d|\\$ |[A-Za-z\\x80-\\xff*][^\\s=(\\[]*+(?:(?<=[,!])\\r?\\n| [^\\s=(\\[+*/-]))",
      source->text, G_REGEX_RAW, 0);
}

static gboolean has_lost_indentation(const LsSource *source) {
  if (strstr(source->text, "\n ") || strstr(source->text, "\n\t"))
    return FALSE;
  int n_headers = 0;
  for (const char *at = source->text; (at = strchr(at, ':')); at++)
    n_headers += at[1] == '\n' || at[1] == '\r';
  return n_headers >= MIN_HEADERS;
}

gboolean ls_load_post(LsTimeline *timeline, const LsSource *source, const LsLoadOptions *options) {
  if (!(strstr(source->text, "```") || starts_with_prose(source) || has_lost_indentation(source)) ||
      ls_is_python(source))
    return FALSE;
  LsLog log = {timeline, timeline->arena, ls_undo_pasting(timeline->arena, source), options};
  LsDiags warnings = {0};
  const LsTimeline *script = ls_log_script(&log, &warnings);
  if (script->steps.len > 0)
    ls_log_take_script(&log, script, warnings);
  return script->steps.len > 0;
}
