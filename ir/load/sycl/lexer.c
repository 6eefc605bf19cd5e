#include "ir/load/sycl/tokens.h"

#include <string.h>

#define ELLIPSIS "\xe2\x80\xa6"
#define NO_BREAK_SPACE "\xc2\xa0"

/* Longer ones first. `>>` is left out, since it closes two templates as often as it shifts. */
static const char *const long_signs[] = {
    "...", "<<=", "::", "->", "++", "--", "<<", "<=", ">=", "==", "!=",
    "&&",  "||",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##",
};

/* The number in front of @line, or 0. @end gets the place after it. */
static guint64 leading_number(const char *line, char **end) {
  gsize indent = strspn(line, " ");
  if (indent > 3 || !g_ascii_isdigit(line[indent]))
    return 0;
  guint64 number = g_ascii_strtoull(line, end, 10);
  gboolean is_operand = **end == ',' || (**end == '.' && (*end)[1] != '.');
  return is_operand ? 0 : number;
}

static gboolean has_line_numbers(const LsSource *source) {
  guint64 previous = 0;
  int run = 0;
  for (int line = 1; line <= source->n_lines && run < 2; line++) {
    char *end;
    guint64 number = leading_number(source->text + ls_source_line(source, line).start, &end);
    run = previous > 0 && number == previous + 1 ? run + 1 : 0;
    previous = number;
  }
  return run >= 2;
}

static const char *skip_line_number(const char *at) {
  char *end;
  return leading_number(at, &end) ? end : at;
}

/* A quote that is not closed on its line, as in prose, is a sign by itself. */
static const char *string_end(const char *at) {
  const char *end = at + 1;
  while (*end && *end != '\n' && *end != *at)
    end += end[0] == '\\' && end[1] ? 2 : 1;
  return *end == *at ? end + 1 : NULL;
}

static const char *raw_string_end(const char *at) {
  gsize length = strcspn(at + 2, "(\n");
  g_autofree char *closer = g_strdup_printf(")%.*s\"", (int)length, at + 2);
  const char *end = strstr(at, closer);
  return end ? end + strlen(closer) : at + strlen(at);
}

static const char *token_end(const char *at, LsCppTokenKind *kind) {
  const char *end = at;
  *kind = LS_CPP_STRING;
  if (at[0] == 'R' && at[1] == '"')
    return raw_string_end(at);
  if ((*at == '"' || *at == '\'') && (end = string_end(at)))
    return end;

  end = at;
  *kind = g_ascii_isdigit(at[*at == '.']) ? LS_CPP_NUMBER : LS_CPP_NAME;
  while (ls_is_name_character(*end) ||
         (*kind == LS_CPP_NUMBER &&
          (*end == '.' || *end == '\'' || (*end == '-' && g_ascii_tolower(end[-1]) == 'e'))))
    end++;
  if (end > at)
    return end;

  *kind = LS_CPP_SIGN;
  for (gsize i = 0; i < G_N_ELEMENTS(long_signs); i++)
    if (strncmp(at, long_signs[i], strlen(long_signs[i])) == 0)
      return at + strlen(long_signs[i]);
  return g_utf8_next_char(at);
}

/* The place after the space or comment at @at; @at itself if there is none. */
static const char *skip_blank(const char *at) {
  if (at[0] == '/' && at[1] == '/')
    return at + strcspn(at, "\n");
  if (at[0] == '/' && at[1] == '*') {
    const char *end = strstr(at + 2, "*/");
    return end ? end + 2 : at + strlen(at);
  }
  if (at[0] == '\\' && (at[1] == '\n' || at[1] == '\r'))
    return at + 2 + (at[1] == '\r' && at[2] == '\n');
  if (strncmp(at, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)) == 0)
    return at + strlen(NO_BREAK_SPACE);
  return at + (g_ascii_isspace(*at) != 0);
}

LsCppTokens ls_cpp_lex(LsArena *arena, const LsSource *source) {
  gboolean is_numbered = has_line_numbers(source), starts_line = TRUE;
  LsCppTokens tokens = {0};
  const char *at = source->text;
  while (*at) {
    if (is_numbered && (at == source->text || at[-1] == '\n'))
      at = skip_line_number(at);
    const char *end = skip_blank(at);
    starts_line |= *at == '\n';
    if (end == at && *at) {
      LsCppToken token = {.starts_line = starts_line};
      end = token_end(at, &token.kind);
      token.text = ls_strndup(arena, at, end - at);
      if (g_str_equal(token.text, ELLIPSIS))
        token.text = "...";
      token.span = (LsSpan){source, at - source->text, end - source->text};
      ls_list_push(arena, &tokens, token);
      starts_line = FALSE;
    }
    at = end;
  }
  return tokens;
}
