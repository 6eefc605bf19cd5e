#include "ir/python/lexer.h"

enum {
  TAB_WIDTH = 8
};

void ls_py_define_keywords(LsPy *py) {
  /* In the order of their tokens. */
  static const char *const keywords[] = {
      "and",  "as",     "assert", "async",  "await",  "break",   "class",    "continue", "def",
      "del",  "elif",   "else",   "except", "False",  "finally", "for",      "from",     "global",
      "if",   "import", "in",     "is",     "lambda", "None",    "nonlocal", "not",      "or",
      "pass", "raise",  "return", "True",   "try",    "while",   "with",     "yield",
  };
  G_STATIC_ASSERT(G_N_ELEMENTS(keywords) == TOKEN_YIELD - TOKEN_AND + 1);
  for (gsize i = 0; i < G_N_ELEMENTS(keywords); i++)
    ((LsPyStr *)ls_py_name(py, keywords[i]))->token = TOKEN_AND + i;
}

void ls_py_syntax_error(const LsPyLexer *lexer, guint32 start, guint32 end, const char *format,
                        ...) {
  LsSpan span = {lexer->source, start, MIN(end, lexer->source->length)};
  va_list args;
  va_start(args, format);
  LsDiag *diag = ls_diag_newv(lexer->py->arena, "input/syntax", span, format, args);
  va_end(args);
  ls_py_throw(lexer->py, NULL, diag);
}

static guint32 offset_of(const LsPyLexer *lexer, const char *at) {
  return at - lexer->source->text;
}

static void emit(LsPyLexer *lexer, int kind, const char *end) {
  lexer->token.kind = kind;
  lexer->token.start = offset_of(lexer, lexer->at);
  lexer->token.end = offset_of(lexer, end);
  lexer->at = end;
}

static void check_nesting(LsPyLexer *lexer, int depth, const char *what) {
  if (depth < LS_PY_MAX_NESTING)
    return;
  guint32 start = offset_of(lexer, lexer->at);
  lexer->py->here = (LsSpan){lexer->source, start, start};
  ls_py_fail(lexer->py, "input/too-large", "%s nest deeper than the limit of %d", what,
             LS_PY_MAX_NESTING);
}

static const char *end_of_line(const LsPyLexer *lexer, const char *at) {
  const char *line_break = memchr(at, '\n', lexer->end - at);
  return line_break ? line_break : lexer->end;
}

/* Skips blank lines and comments, and returns the indentation of the line that follows. */
static int measure_indentation(LsPyLexer *lexer) {
  const char *at = lexer->at;
  int width = 0;
  while (at < lexer->end) {
    gsize n_spaces = strspn(at, " ");
    at += n_spaces;
    width += n_spaces;
    if (*at == '\t') {
      width += TAB_WIDTH - width % TAB_WIDTH;
      at++;
    } else if (*at == '#') {
      at = end_of_line(lexer, at);
    } else if (*at == '\n' || *at == '\r' || *at == '\f') {
      width = 0;
      at++;
    } else {
      break;
    }
  }
  lexer->at = MIN(at, lexer->end);
  return at < lexer->end ? width : 0;
}

/* At the start of a line. Returns whether it made an INDENT or a DEDENT. */
static gboolean lex_indentation(LsPyLexer *lexer) {
  int width = measure_indentation(lexer);
  if (width > ls_list_last(lexer->indents)) {
    check_nesting(lexer, lexer->indents.len, "statements");
    ls_list_push(lexer->py->scratch, &lexer->indents, width);
    emit(lexer, TOKEN_INDENT, lexer->at);
    return TRUE;
  }
  int n_closed = 0;
  for (; width < ls_list_last(lexer->indents); n_closed++)
    lexer->indents.len--;
  if (width != ls_list_last(lexer->indents))
    ls_py_syntax_error(lexer, offset_of(lexer, lexer->at), offset_of(lexer, lexer->at),
                       "this line's indentation matches no outer level");
  if (n_closed == 0)
    return FALSE;
  lexer->pending_dedents = n_closed - 1;
  emit(lexer, TOKEN_DEDENT, lexer->at);
  return TRUE;
}

static const char *skip_string_body(const LsPyLexer *lexer, const char *quote) {
  gboolean triple = quote[1] == *quote && quote[2] == *quote;
  for (const char *at = quote + (triple ? 3 : 1); at < lexer->end; at++) {
    if (*at == '\\')
      at += at[1] == '\r' && at[2] == '\n' ? 2 : 1;
    else if (*at == '\n' && !triple)
      break;
    else if (*at == *quote && !triple)
      return at + 1;
    else if (*at == *quote && at[1] == *quote && at[2] == *quote)
      return at + 3;
  }
  ls_py_syntax_error(lexer, offset_of(lexer, quote), offset_of(lexer, quote) + 1,
                     "this string is never closed");
}

static G_NORETURN void refuse_character(const LsPyLexer *lexer, const char *at) {
  const char *end = g_utf8_next_char(at);
  gunichar character = g_utf8_get_char(at);
  ls_py_syntax_error(lexer, offset_of(lexer, at), offset_of(lexer, end),
                     "the character `%.*s` (U+%04X) cannot stand here",
                     g_unichar_isprint(character) ? (int)(end - at) : 0, at, character);
}

static void lex_name(LsPyLexer *lexer) {
  const char *end = lexer->at;
  for (;; end = g_utf8_next_char(end)) {
    while (ls_is_name_character(*end))
      end++;
    if ((guchar)*end < 0x80)
      break;
    gunichar character = g_utf8_get_char(end);
    if (!g_unichar_isalnum(character) && !g_unichar_ismark(character))
      refuse_character(lexer, end);
  }
  gsize length = end - lexer->at;
  if ((*end == '"' || *end == '\'') && length <= 2 && strspn(lexer->at, "rRbBuUfF") == length) {
    emit(lexer, TOKEN_STRING, skip_string_body(lexer, end));
    return;
  }
  const LsPyStr *name = ls_py_intern(lexer->py, lexer->at, length);
  lexer->token.value = ls_py_object(&ls_py_str_type, name);
  emit(lexer, name->token ? name->token : TOKEN_NAME, end);
}

static const char *skip_digits(const char *at) {
  while (g_ascii_isdigit(*at) || (*at == '_' && g_ascii_isdigit(at[1])))
    at++;
  return at;
}

/* What follows the first digits of a float: a fraction and an exponent. */
static const char *skip_float_tail(const char *at) {
  if (*at == '.')
    at = skip_digits(at + 1);
  if (*at != 'e' && *at != 'E')
    return at;
  const char *exponent = at + 1 + (at[1] == '+' || at[1] == '-');
  return g_ascii_isdigit(*exponent) ? skip_digits(exponent) : at;
}

static double float_value(const LsPyLexer *lexer, const char *end) {
  char *digits = ls_arena_alloc(lexer->py->scratch, end - lexer->at + 1);
  char *next = digits;
  for (const char *at = lexer->at; at < end; at++)
    if (*at != '_')
      *next++ = *at;
  return g_ascii_strtod(digits, NULL);
}

static void lex_number(LsPyLexer *lexer) {
  const char *digits_end = skip_digits(lexer->at);
  const char *number_end = skip_float_tail(digits_end);
  const char *end = number_end;
  while (ls_is_name_character(*end))
    end++;
  LsSpan span = {lexer->source, offset_of(lexer, lexer->at), offset_of(lexer, end)};
  lexer->py->here = span;

  if (end == number_end + 1 && g_ascii_tolower(*number_end) == 'j')
    lexer->token.value = ls_py_opaque(lexer->py, span);
  else if (number_end == digits_end)
    lexer->token.value = ls_py_parse_int(lexer->py, lexer->at, end - lexer->at, 0);
  else
    lexer->token.value = end == number_end ? ls_py_float(float_value(lexer, end)) : LS_PY_ABSENT;
  if (!lexer->token.value.type)
    ls_py_syntax_error(lexer, span.start, span.end, "this is not a valid number");
  emit(lexer, TOKEN_NUMBER, end);
}

static void lex_closing_bracket(LsPyLexer *lexer) {
  guint32 start = offset_of(lexer, lexer->at);
  char closing = *lexer->at;
  if (lexer->brackets.len == 0)
    ls_py_syntax_error(lexer, start, start + 1, "this `%c` closes nothing", closing);
  LsSpan opened = {lexer->source, ls_list_last(lexer->brackets), 0};
  char opening = lexer->source->text[opened.start];
  if (opening != (closing == ')' ? '(' : closing == ']' ? '[' : '{'))
    ls_py_syntax_error(lexer, start, start + 1, "this `%c` does not match the `%c` on line %d",
                       closing, opening, ls_span_position(opened).line);
  lexer->brackets.len--;
  emit(lexer, closing, lexer->at + 1);
}

static void emit_operator(LsPyLexer *lexer, LsPyOp op, int length) {
  gboolean assigns = op <= LS_PY_BIT_XOR && lexer->at[length] == '=';
  lexer->token.op = op;
  emit(lexer, assigns ? TOKEN_AUGMENT : TOKEN_OPERATOR, lexer->at + length + assigns);
}

/* `<`, `<=` and `<<`, or their mirror images. */
static void lex_angle(LsPyLexer *lexer, LsPyOp strict, LsPyOp loose, LsPyOp shift) {
  const char *at = lexer->at;
  if (at[1] == at[0])
    emit_operator(lexer, shift, 2);
  else
    emit_operator(lexer, at[1] == '=' ? loose : strict, at[1] == '=' ? 2 : 1);
}

static void lex_operator(LsPyLexer *lexer) {
  static const char singles[] = "+-*/%@&|^~";
  static const LsPyOp ops[] = {LS_PY_ADD,     LS_PY_SUB,    LS_PY_MUL,     LS_PY_DIV,
                               LS_PY_MOD,     LS_PY_MATMUL, LS_PY_BIT_AND, LS_PY_BIT_OR,
                               LS_PY_BIT_XOR, LS_PY_INVERT};
  const char *at = lexer->at;
  const char *single = *at ? strchr(singles, *at) : NULL;
  if ((*at == '*' || *at == '/') && at[0] == at[1])
    emit_operator(lexer, *at == '*' ? LS_PY_POW : LS_PY_FLOORDIV, 2);
  else if (at[0] == '-' && at[1] == '>')
    emit(lexer, TOKEN_ARROW, at + 2);
  else if (single)
    emit_operator(lexer, ops[single - singles], 1);
  else if (*at == '<')
    lex_angle(lexer, LS_PY_LT, LS_PY_LE, LS_PY_SHIFT_LEFT);
  else if (*at == '>')
    lex_angle(lexer, LS_PY_GT, LS_PY_GE, LS_PY_SHIFT_RIGHT);
  else if ((*at == '=' || *at == '!') && at[1] == '=')
    emit_operator(lexer, *at == '=' ? LS_PY_EQ : LS_PY_NE, 2);
  else if (*at == '=')
    emit(lexer, '=', at + 1);
  else
    refuse_character(lexer, at);
}

static void lex_visible(LsPyLexer *lexer) {
  const char *at = lexer->at;
  switch (*at) {
  case '(':
  case '[':
  case '{':
    check_nesting(lexer, lexer->brackets.len, "brackets");
    ls_list_push(lexer->py->scratch, &lexer->brackets, offset_of(lexer, at));
    G_GNUC_FALLTHROUGH;
  case ',':
  case ';':
    emit(lexer, *at, at + 1);
    break;
  case ')':
  case ']':
  case '}':
    lex_closing_bracket(lexer);
    break;
  case ':':
    emit(lexer, at[1] == '=' ? TOKEN_WALRUS : ':', at + 1 + (at[1] == '='));
    break;
  case '.':
    if (g_ascii_isdigit(at[1]))
      lex_number(lexer);
    else if (at[1] == '.' && at[2] == '.')
      emit(lexer, TOKEN_ELLIPSIS, at + 3);
    else
      emit(lexer, '.', at + 1);
    break;
  case '"':
  case '\'':
    emit(lexer, TOKEN_STRING, skip_string_body(lexer, at));
    break;
  default:
    if (g_ascii_isdigit(*at))
      lex_number(lexer);
    else if (ls_is_name_character(*at) || (guchar)*at >= 0x80)
      lex_name(lexer);
    else
      lex_operator(lexer);
  }
}

static void skip_space(LsPyLexer *lexer) {
  const char *at = lexer->at;
  while (at < lexer->end && (*at <= '#' || *at == '\\')) {
    if (*at == '#')
      at = end_of_line(lexer, at);
    else if (*at == '\\' && (at[1] == '\n' || (at[1] == '\r' && at[2] == '\n')))
      at += at[1] == '\n' ? 2 : 3;
    else if (*at == '\n' ? lexer->is_expression || lexer->brackets.len > 0 : g_ascii_isspace(*at))
      at++;
    else
      break;
  }
  lexer->at = MIN(at, lexer->end);
}

static void lex_end(LsPyLexer *lexer) {
  if (lexer->brackets.len > 0) {
    guint32 opened = ls_list_last(lexer->brackets);
    ls_py_syntax_error(lexer, opened, opened + 1, "this `%c` is never closed",
                       lexer->source->text[opened]);
  }
  int last = lexer->token.kind;
  gboolean line_is_ended = last == TOKEN_NEWLINE || last == TOKEN_DEDENT || last == TOKEN_END;
  emit(lexer, lexer->is_expression || line_is_ended ? TOKEN_END : TOKEN_NEWLINE, lexer->at);
}

void ls_py_lexer_advance(LsPyLexer *lexer) {
  lexer->previous_end = lexer->token.end;
  if (lexer->pending_dedents > 0) {
    lexer->pending_dedents--;
    return;
  }
  if (lexer->token.kind == TOKEN_NEWLINE && lex_indentation(lexer))
    return;
  skip_space(lexer);
  if (lexer->at == lexer->end) {
    lex_end(lexer);
  } else if (*lexer->at == '\n') {
    emit(lexer, TOKEN_NEWLINE, lexer->at);
    lexer->at++;
  } else {
    lex_visible(lexer);
  }
}

void ls_py_lexer_start(LsPyLexer *lexer, LsPy *py, LsSpan span, gboolean is_expression) {
  *lexer = (LsPyLexer){
      .py = py,
      .source = span.source,
      .at = span.source->text + span.start,
      .end = span.source->text + span.end,
      .is_expression = is_expression,
      .token.kind = is_expression ? TOKEN_END : TOKEN_NEWLINE,
  };
  ls_list_push(py->scratch, &lexer->indents, 0);
  ls_py_lexer_advance(lexer);
}
