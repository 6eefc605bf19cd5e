/* Undoing what terminals, loggers and forums do to text. */
#include "ir/load/log/reading.h"

#include "ir/load/script/script.h"

#include <string.h>

static char *replace_all(char *text, const char *pattern, const char *replacement) {
  /* As bytes: otherwise the rest of the text is checked for UTF-8 again at each match. */
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  char *result = g_regex_replace_literal(regex, text, -1, 0, replacement, 0, NULL);
  if (!result)
    return text;
  g_free(text);
  return result;
}

const LsSource *ls_log_tidy(LsArena *arena, const LsSource *source) {
  static const char *const rules[][2] = {
      {"\\x1b\\[[0-9;]*+[A-Za-z]|\\r$", ""},
      {"“|”", "\""},
      {"‘|’", "'"},
      {"\\xc2\\xa0", " "},
      {"^ *+```.*+", ""},
  };
  g_autofree char *text = g_strdup(source->text);
  for (gsize i = 0; i < G_N_ELEMENTS(rules); i++)
    text = replace_all(text, rules[i][0], rules[i][1]);

  /* pytest, quoting and CI runners put a prefix on each line. It is cut to the width that it has
   * on the error's own line, which keeps the indentation. */
  g_autoptr(GRegex) regex = g_regex_new("^(E +|> |\\d{4}-\\d\\d-\\d\\d[T ][\\d:.,]++Z? )\\S.*Error",
                                        G_REGEX_MULTILINE, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  if (g_regex_match(regex, text, 0, &match)) {
    g_autofree char *prefix = g_match_info_fetch(match, 1);
    const char *pattern = g_ascii_isdigit(*prefix)
                              ? "^\\d{4}-\\d\\d-\\d\\d[T ][\\d:.,]++Z? ?"
                              : ls_format(arena, "^%c {0,%zu}", *prefix, strlen(prefix) - 1);
    text = replace_all(text, pattern, "");
  }
  return g_str_equal(text, source->text) ? source
                                         : ls_source_new(arena, source->name, text, strlen(text));
}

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

/* Joined text does not say where a suite ends. Each header is taken to hold all that follows,
 * except that an init ends where its first target is stored to again. */
const char *ls_log_unjoin(LsArena *arena, const char *text) {
  const char *stripped = g_strstrip((char *)ls_strdup(arena, text));
  if (strchr(stripped, '\n'))
    return text;
  LsStrings statements = split_statements(arena, stripped);
  g_autoptr(GString) lines = g_string_new("");
  int depth = 0;
  const char *init_target = NULL;
  for (int i = 0; i < statements.len; i++) {
    const char *statement = statements.items[i];
    if (init_target && g_str_has_prefix(statement, init_target)) {
      init_target = NULL;
      depth--;
    }
    if (i > 0 && g_str_has_suffix(statements.items[i - 1], "init():"))
      init_target = ls_strndup(arena, statement, strcspn(statement, "[") + 1);
    g_string_append_printf(lines, "%*s%s\n", MIN(depth, 100) * 4, "", statement);
    depth += g_str_has_suffix(statement, ":");
  }
  return ls_strdup(arena, lines->str);
}

const LsTimeline *ls_log_load(const LsLog *log, const char *text) {
  LsLoadOptions options = {.cancellable = log->options->cancellable};
  LsTimeline *loaded = ls_timeline_new(log->source->name);
  ls_arena_adopt(log->arena, loaded, (GDestroyNotify)ls_timeline_unref);
  ls_load_script(loaded, ls_source_new(loaded->arena, log->source->name, text, strlen(text)),
                 &options);
  return loaded;
}
