#include "ir/load/sycl/tokens.h"

#include <string.h>

#define MAX_TEMPLATE_TOKENS 64

static void pair_up(LsCppTokens tokens, int open, int close) {
  tokens.items[open].match = close;
  tokens.items[close].match = open;
}

/* `name <` opens a template if only the parts of types stand before its `>`. */
static void match_template(LsCppTokens tokens, int open) {
  int limit = MIN(open + MAX_TEMPLATE_TOKENS, tokens.len - 1);
  for (int at = open + 1; at < limit; at = ls_cpp_next(tokens, at)) {
    if (ls_cpp_is(tokens, at, ">")) {
      pair_up(tokens, open, at);
      return;
    }
    const LsCppToken *token = &tokens.items[at];
    gboolean opens = token->match > at && ls_cpp_in(tokens, at, "< ( [");
    if (token->kind == LS_CPP_SIGN && !opens && !ls_cpp_in(tokens, at, ":: , * & ..."))
      return;
  }
}

void ls_cpp_match_brackets(LsCppTokens tokens) {
  static const char openers[] = "([{", closers[] = ")]}";
  g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(int));
  for (int at = 0; at < tokens.len; at++) {
    const char *text = tokens.items[at].text;
    tokens.items[at].match = at;
    if (tokens.items[at].kind != LS_CPP_SIGN)
      continue;
    if (strchr(openers, *text))
      g_array_append_val(open, at);
    /* A closing brace gives up on the other brackets that are still open inside it. */
    const char *closer = strchr(closers, *text);
    while (closer && open->len > 0) {
      int last = g_array_index(open, int, open->len - 1);
      gboolean fits = *tokens.items[last].text == openers[closer - closers];
      if (fits)
        pair_up(tokens, last, at);
      if (fits || *closer == '}')
        g_array_set_size(open, open->len - 1);
      if (fits || *closer != '}')
        break;
    }
  }
  /* A listing may be cut off before its braces close. */
  for (guint i = 0; i < open->len; i++)
    if (ls_cpp_is(tokens, g_array_index(open, int, i), "{"))
      tokens.items[g_array_index(open, int, i)].match = tokens.len - 1;
  for (int at = tokens.len - 1; at > 0; at--)
    if (ls_cpp_is(tokens, at, "<") && tokens.items[at - 1].kind == LS_CPP_NAME)
      match_template(tokens, at);
}

int ls_cpp_find(LsCppTokens tokens, LsCppRange range, const char *words) {
  for (int at = range.start; at < range.end; at = ls_cpp_next(tokens, at))
    if (ls_cpp_in(tokens, at, words))
      return at;
  return range.end;
}

gboolean ls_cpp_mentions(LsCppTokens tokens, LsCppRange range, const char *words) {
  for (int at = range.start; at < range.end; at++)
    if (ls_cpp_in(tokens, at, words))
      return TRUE;
  return FALSE;
}

LsCppRange ls_cpp_inside(LsCppTokens tokens, int open) {
  return (LsCppRange){open + 1, MAX(open + 1, ls_cpp_at(tokens, open)->match)};
}

LsCppRanges ls_cpp_split(LsArena *arena, LsCppTokens tokens, LsCppRange range) {
  LsCppRanges parts = {0};
  while (range.start < range.end) {
    int comma = ls_cpp_find(tokens, range, ",");
    ls_list_push(arena, &parts, (LsCppRange){range.start, comma});
    range.start = comma + 1;
  }
  return parts;
}

/* Skips the heads of nested statements, and counts those that may go on after their bodies. */
static int skip_heads(LsCppTokens tokens, int at, int limit, int *n_ifs, int *n_dos) {
  while (at < limit && ls_cpp_in(tokens, at, "if for while switch catch do try")) {
    *n_ifs += ls_cpp_is(tokens, at, "if");
    *n_dos += ls_cpp_is(tokens, at, "do");
    if (ls_cpp_in(tokens, at, "do try"))
      at++;
    else
      at = ls_cpp_next(tokens, at + 1 + ls_cpp_is(tokens, at + 1, "constexpr"));
  }
  return at;
}

int ls_cpp_statement_end(LsCppTokens tokens, int at, int limit) {
  int n_ifs = 0, n_dos = 0;
  for (;;) {
    at = skip_heads(tokens, at, limit, &n_ifs, &n_dos);
    if (ls_cpp_in(tokens, at, "{ ..."))
      at = ls_cpp_next(tokens, at);
    else
      at = ls_cpp_find(tokens, (LsCppRange){at, limit}, ";") + 1;
    if (at >= limit)
      return limit;
    if (n_ifs > 0 && ls_cpp_is(tokens, at, "else")) {
      n_ifs--;
      at++;
    } else if (n_dos > 0 && ls_cpp_is(tokens, at, "while")) {
      n_dos--;
    } else if (!ls_cpp_is(tokens, at, "catch")) {
      return at;
    }
  }
}

LsSpan ls_cpp_place(LsCppTokens tokens, int at) {
  const LsCppToken *token = ls_cpp_at(tokens, at);
  return token->from ? token->from->span : token->span;
}

const char *ls_cpp_text(LsArena *arena, LsCppTokens tokens, LsCppRange range) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (int at = range.start; at < range.end; at++) {
    gboolean is_apart =
        at > range.start && tokens.items[at - 1].span.end != tokens.items[at].span.start;
    g_string_append_printf(text, "%s%s", is_apart ? " " : "", tokens.items[at].text);
  }
  return ls_strdup(arena, text->str);
}
