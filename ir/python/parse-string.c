/* String literals: their escapes, and the fields of f-strings. Bytes are read as strings. */
#include "ir/python/parser.h"

/* A run of adjacent literals. Fields, and the text between them, go on the parser's stack. */
typedef struct {
  LsPyParser *parser;
  LsPyText text; /* since the last field */
  gboolean raw, formatted;
} Literal;

static guint32 offset_of(const Literal *literal, const char *at) {
  return at - literal->parser->lexer.source->text;
}

static G_NORETURN void refuse(const Literal *literal, const char *at, const char *why) {
  guint32 start = offset_of(literal, at);
  ls_py_syntax_error(&literal->parser->lexer, start, start + 1, "%s", why);
}

static void append(Literal *literal, const char *text, gsize length) {
  ls_py_append(literal->parser->lexer.py, &literal->text, text, length);
}

static const LsPyNode *text_node(Literal *literal, LsPyMark mark) {
  LsPyNode *node = ls_py_parser_finish(literal->parser, LS_PY_NODE_CONSTANT, mark);
  node->constant = ls_py_finish(literal->parser->lexer.py, literal->text);
  literal->text.len = 0;
  return node;
}

static void push_text(Literal *literal) {
  if (literal->text.len > 0)
    parser_push(literal->parser, text_node(literal, parser_mark(literal->parser)));
}

/* Appends the character whose number stands at @digits, and returns the end of the number. */
static const char *read_code(Literal *literal, const char *digits, int base, int fewest, int most) {
  gunichar character = 0;
  int count = 0;
  for (; count < most && (guint)g_ascii_xdigit_value(digits[count]) < (guint)base; count++)
    character = character * base + g_ascii_xdigit_value(digits[count]);
  if (count < fewest)
    refuse(literal, digits - 2, "this escape lacks digits");
  char bytes[6];
  if (character == 0 || !g_unichar_validate(character))
    character = 0xFFFD;
  append(literal, bytes, g_unichar_to_utf8(character, bytes));
  return digits + count;
}

static const char *read_escape(Literal *literal, const char *backslash) {
  static const char letters[] = "abfnrtv\\'\"";
  static const char meanings[] = "\a\b\f\n\r\t\v\\'\"";
  char letter = backslash[1];
  const char *known = letter ? strchr(letters, letter) : NULL;
  if (known) {
    append(literal, &meanings[known - letters], 1);
    return backslash + 2;
  }
  if (letter == '\n' || (letter == '\r' && backslash[2] == '\n'))
    return backslash + (letter == '\n' ? 2 : 3);
  if (letter >= '0' && letter <= '7')
    return read_code(literal, backslash + 1, 8, 1, 3);
  int n_digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
  if (n_digits)
    return read_code(literal, backslash + 2, 16, n_digits, n_digits);
  append(literal, backslash, 1);
  return backslash + 1;
}

/* The `}`, `!` or `:` that ends the expression of a field. */
static const char *find_expression_end(const Literal *literal, const char *brace, const char *end) {
  int depth = 0;
  for (const char *at = brace + 1; at < end; at++) {
    if (*at == '\'' || *at == '"') {
      at = memchr(at + 1, *at, end - at - 1);
      if (!at)
        break;
    } else if (depth == 0 && (*at == '}' || *at == ':' || (*at == '!' && at[1] != '='))) {
      return at;
    } else {
      depth += (*at == '(' || *at == '[' || *at == '{') - (*at == ')' || *at == ']' || *at == '}');
    }
  }
  refuse(literal, brace, "this `{` is never closed");
}

static const char *read_body(Literal *literal, const char *at, const char *end, gboolean is_format);

static const char *read_field(Literal *literal, const char *brace, const char *end) {
  LsPyParser *parser = literal->parser;
  const char *at = find_expression_end(literal, brace, end);
  const char *last = at - 1;
  while (*last == ' ')
    last--;
  gboolean shows_itself = *last == '=';
  if (shows_itself)
    append(literal, brace + 1, at - brace - 1);
  push_text(literal);

  LsPyMark mark = {offset_of(literal, brace), parser->stack.len};
  LsSpan expression = {parser->lexer.source, mark.start + 1,
                       offset_of(literal, shows_itself ? last : at)};
  parser_push(parser, ls_py_parse_expression(parser->lexer.py, expression));
  char conversion = shows_itself && *at == '}' ? 'r' : 0;
  if (*at == '!') {
    conversion = at[1];
    if (at + 2 > end || !strchr("rsa", conversion))
      refuse(literal, at, "a conversion is `!r`, `!s` or `!a`");
    at += 2;
  }
  const LsPyNode *format = NULL;
  if (*at == ':') {
    LsPyMark format_mark = {offset_of(literal, at), parser->stack.len};
    at = read_body(literal, at + 1, end, TRUE);
    push_text(literal);
    format = ls_py_parser_finish(parser, LS_PY_NODE_FSTRING, format_mark);
  }
  if (at >= end || *at != '}')
    refuse(literal, brace, "this `{` is never closed");
  parser_push(parser, format);
  LsPyNode *field = ls_py_parser_finish(parser, LS_PY_NODE_FIELD, mark);
  field->op = conversion;
  field->end = offset_of(literal, at + 1);
  parser_push(parser, field);
  return at + 1;
}

/* Reads up to @end; in the format of a field, up to the `}` that closes the field. */
static const char *read_body(Literal *literal, const char *at, const char *end,
                             gboolean is_format) {
  while (at < end) {
    gboolean is_brace = literal->formatted && (*at == '{' || *at == '}');
    if (*at == '\\' && !literal->raw) {
      at = read_escape(literal, at);
    } else if (!is_brace || (!is_format && at[1] == at[0])) {
      if (*at != '\r')
        append(literal, at, 1);
      at += is_brace ? 2 : 1;
    } else if (*at == '{') {
      at = read_field(literal, at, end);
    } else if (is_format) {
      break;
    } else {
      refuse(literal, at, "a single `}` in an f-string must be doubled");
    }
  }
  return at;
}

/* The text between the quotes of the current token. */
static LsSpan open_token(Literal *literal) {
  const LsPyLexer *lexer = &literal->parser->lexer;
  const char *at = lexer->source->text + lexer->token.start;
  literal->raw = literal->formatted = FALSE;
  for (; g_ascii_isalpha(*at); at++) {
    literal->raw |= g_ascii_tolower(*at) == 'r';
    literal->formatted |= g_ascii_tolower(*at) == 'f';
  }
  int n_quotes = at[1] == at[0] && at[2] == at[0] ? 3 : 1;
  return (LsSpan){lexer->source, offset_of(literal, at) + n_quotes, lexer->token.end - n_quotes};
}

const LsPyNode *ls_py_parse_strings(LsPyParser *parser) {
  LsPyMark mark = parser_mark(parser);
  char room[128];
  Literal literal = {.parser = parser, .text = {room, 0, sizeof room}};
  while (parser_at(parser, TOKEN_STRING)) {
    LsSpan body = open_token(&literal);
    read_body(&literal, body.source->text + body.start, body.source->text + body.end, FALSE);
    ls_py_lexer_advance(&parser->lexer);
  }
  if (parser->stack.len == mark.base)
    return text_node(&literal, mark);
  push_text(&literal);
  return ls_py_parser_finish(parser, LS_PY_NODE_FSTRING, mark);
}
