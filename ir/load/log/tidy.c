#include "ir/load/log/tidy.h"

#include "ir/python/python.h"

#include <string.h>

enum {
  MAX_ANCHORS = 40,
  SNIFFED_BYTES = 64 << 10,
};

#define BY_LINE (G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_NEWLINE_LF)

/* How lines start that TVM, CANN and scripts write at the left margin. Whatever stands before one
 * was put there by a logger, pytest, a CI runner or a quotation. */
static const char ANCHOR[] =
    "^([^\\n]{0,160}?)(?:# from t(?:vm|yping)|@I\\.ir_module|@T\\.prim_func|@tvm\\.script\\.|"
    "import (?:tvm|numpy)\\b|from tvm[ .]|(?:@\\w++ = )?primfn\\(|// attr \\[|produce [\\w.]++ \\{|"
    "for \\([\\w.]++, |Traceback \\(most|(?<![\\w.])[\\w.]*Error: |The IR with diagnostic|"
    "(?:Before|After) Running Pass:|Print IR |={80}|Graph: |ir_version: |graph \\{)";

static void parse(LsPy *py, void *source) {
  ls_py_parse(py, source);
}

int ls_first_bad_line(const LsSource *source) {
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(LsPy) py = ls_py_new(arena, NULL);
  const LsPyError *error = ls_py_try(py, parse, (void *)source);
  return error ? MAX(ls_span_position(error->diag->span).line, 1) : 0;
}

gboolean ls_is_python(const LsSource *source) {
  return ls_first_bad_line(source) == 0;
}

/* A pattern for @prefix on other lines, where its times, numbers and levels differ. */
static GRegex *generalise(const char *prefix) {
  g_autofree char *mark = g_strchomp(g_utf8_make_valid(prefix, -1));
  g_autofree char *escaped = g_regex_escape_string(mark, -1);
  g_autoptr(GRegex) varying = g_regex_new("\\d++|INFO|DEBUG|WARNING|ERROR", 0, 0, NULL);
  g_autofree char *general =
      g_regex_replace_literal(varying, escaped, -1, 0, "(?:\\d++|[A-Z]{4,7})", 0, NULL);
  gsize n_spaces = strlen(prefix) - MIN(strlen(mark), strlen(prefix));
  g_autofree char *pattern = g_strdup_printf("^%s[ \\t]{0,%zu}", general, n_spaces);
  return g_regex_new(pattern, BY_LINE, 0, NULL);
}

/* Of the first anchor whose prefix the next line has too. NULL if there is none. */
static GRegex *find_marked_prefix(const char *text, gssize length) {
  g_autoptr(GRegex) anchor = g_regex_new(ANCHOR, BY_LINE, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  g_regex_match_full(anchor, text, length, 0, 0, &match, NULL);
  for (int i = 0; i < MAX_ANCHORS && g_match_info_matches(match); i++) {
    g_autofree char *prefix = g_match_info_fetch(match, 1);
    int end;
    g_match_info_fetch_pos(match, 0, NULL, &end);
    const char *next = strchr(text + end, '\n');
    const char *mark = prefix + strspn(prefix, " \t");
    if (next && *mark && *mark != '#' && !g_str_has_prefix(mark, "//")) {
      g_autoptr(GRegex) pattern = generalise(prefix);
      g_autofree char *line = g_strndup(next + 1, strcspn(next + 1, "\n"));
      if (pattern && g_regex_match(pattern, line, 0, NULL))
        return g_steal_pointer(&pattern);
    }
    g_match_info_next(match, NULL);
  }
  return NULL;
}

/* Markdown marks code by indenting it. An import within a function is indented for itself. */
static GRegex *find_margin(const char *text, gssize length) {
  g_autoptr(GRegex) first = g_regex_new(
      "^(?:([ \\t]++)(?:# from t(?:vm|yping)|@I\\.ir_module|@T\\.prim_func|@tvm\\.script\\.|"
      "import \\w|from tvm[ .]|={80}|Graph: )|(?:def|class|if|try|with|for|import|from)\\b|@)",
      BY_LINE, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  g_regex_match_full(first, text, length, 0, 0, &match, NULL);
  g_autofree char *margin = g_match_info_matches(match) ? g_match_info_fetch(match, 1) : NULL;
  return margin && *margin ? generalise(margin) : NULL;
}

/* Takes over @text and @regex, which may be NULL. */
static char *replace_all(char *text, GRegex *regex, const char *replacement) {
  g_autoptr(GRegex) owned = regex;
  char *result = owned ? g_regex_replace_literal(owned, text, -1, 0, replacement, 0, NULL) : NULL;
  if (!result)
    return text;
  g_free(text);
  return result;
}

static GRegex *by_line(const char *pattern) {
  return g_regex_new(pattern, BY_LINE, 0, NULL);
}

const LsSource *ls_undo_pasting(LsArena *arena, const LsSource *source) {
  /* Within a string that has straight quotes, curly ones are meant. */
#define OUTSIDE_STRINGS "\"[^\"\\n]*+\"(*SKIP)(*FAIL)|"
  static const char *const rules[][2] = {
      {"\\r$", ""},
      {OUTSIDE_STRINGS "‘|’", "'"},
      {OUTSIDE_STRINGS "“|”", "\""},
      {"\xc2\xa0", " "},
  };
  g_autofree char *text = g_strdup(source->text);
  for (gsize i = 0; i < G_N_ELEMENTS(rules); i++)
    text = replace_all(text, by_line(rules[i][0]), rules[i][1]);
  text = replace_all(text, find_marked_prefix(text, -1), "");
  text = replace_all(text, by_line("^ *+(?:```|~~~).*+|^ *+\\[bt\\] .*+|^\\.\\.\\. (?= )"), "");
  text = replace_all(text, find_margin(text, -1), "");
  return g_str_equal(text, source->text) || !g_utf8_validate(text, -1, NULL)
             ? source
             : ls_source_new(arena, source->name, text, strlen(text));
}

static gboolean has_marks(const LsSource *source) {
  static const char *const marks[] = {"“", "”", "‘", "’", "\xc2\xa0", "```", "~~~"};
  for (gsize i = 0; i < G_N_ELEMENTS(marks); i++)
    if (memchr(source->text, *marks[i], source->length) && strstr(source->text, marks[i]))
      return TRUE;
  static const char *const clean_starts[] = {"# from t", "@I.ir_module", "import ", "from "};
  for (gsize i = 0; i < G_N_ELEMENTS(clean_starts); i++)
    if (g_str_has_prefix(source->text, clean_starts[i]))
      return FALSE;
  gssize sniffed = (gssize)MIN(source->length, SNIFFED_BYTES);
  g_autoptr(GRegex) prefix = find_marked_prefix(source->text, sniffed);
  g_autoptr(GRegex) margin = find_margin(source->text, sniffed);
  return prefix || margin;
}

const LsSource *ls_undo_any_pasting(LsArena *arena, const LsSource *source) {
  return has_marks(source) && !ls_is_python(source) ? ls_undo_pasting(arena, source) : source;
}
