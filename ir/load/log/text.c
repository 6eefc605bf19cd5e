/* Finding things in a log, and reading the code in it. */
#include "ir/load/log/reading.h"

#include "ir/load/log/tidy.h"
#include "ir/load/printed-module.h"
#include "ir/load/relax.h"
#include "ir/load/script/script.h"

#include <string.h>

LsSpan ls_log_find(LsSpan within, const char *pattern) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  int start, end;
  if (!within.source ||
      !g_regex_match_full(regex, within.source->text, within.end, (int)within.start, 0, &match,
                          NULL) ||
      !g_match_info_fetch_pos(match, g_regex_get_capture_count(regex) > 0, &start, &end))
    return (LsSpan){0};
  return (LsSpan){within.source, start, end};
}

/* Outside brackets, a name that follows a closed expression or a colon starts a new statement. */
static gboolean starts_statement(const char *text, const char *space) {
  char before = space[-1];
  gboolean after_value = before == ')' || before == ']' || before == ':' || g_ascii_isdigit(before);
  return space > text && after_value &&
         g_regex_match_simple("\\A(?!(and|or|in|if|else|as|not)\\b|T\\.\\w+ =)[A-Za-z_@]",
                              space + 1, G_REGEX_RAW, 0);
}

static LsStrings split_statements(LsArena *arena, const char *text) {
  LsStrings statements = {0};
  const char *start = text;
  int depth = 0;
  gboolean in_string = FALSE;
  for (const char *at = text; *at; at++) {
    in_string ^= *at == '"';
    if (!in_string)
      depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
    gboolean is_bare_decorator = *start == '@' && *at == ' ' && depth == 0;
    if (*at == ' ' && at > text && !in_string && depth == 0 &&
        (is_bare_decorator || starts_statement(text, at))) {
      ls_list_push(arena, &statements, ls_strndup(arena, start, at - start));
      start = at + 1;
    }
  }
  ls_list_push(arena, &statements, start);
  return statements;
}

const char *ls_log_mend_lines(LsArena *arena, const char *text) {
  const char *stripped = g_strstrip((char *)ls_strdup(arena, text));
  if (!strchr(stripped, '\n'))
    text = ls_strings_join(arena, split_statements(arena, stripped), "\n");
  const char *indented = ls_reindent(arena, text);
  return indented ? indented : text;
}

const LsTimeline *ls_log_load(const LsLog *log, const char *text) {
  LsLoadOptions options = {.cancellable = log->options->cancellable};
  LsTimeline *loaded = ls_timeline_new(log->source->name);
  ls_arena_adopt(log->arena, loaded, (GDestroyNotify)ls_timeline_unref);
  const LsSource *source = ls_source_new(loaded->arena, log->source->name, text, strlen(text));
  if (!ls_load_printed_module(loaded, source, &options))
    (ls_has_relax(source) ? ls_load_relax : ls_load_script)(loaded, source, &options);
  return loaded;
}
