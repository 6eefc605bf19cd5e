/* Tokens, made one at a time as the parser asks for them. */
#pragma once

#include "ir/python/private.h"

/* Brackets and the marks , : ; . = are their own characters. */
typedef enum {
  TOKEN_END = 128,
  TOKEN_NEWLINE,
  TOKEN_INDENT,
  TOKEN_DEDENT,
  TOKEN_NAME,
  TOKEN_NUMBER,
  TOKEN_STRING,
  TOKEN_OPERATOR,
  TOKEN_AUGMENT,
  TOKEN_ARROW,
  TOKEN_WALRUS,
  TOKEN_ELLIPSIS,

  TOKEN_AND,
  TOKEN_AS,
  TOKEN_ASSERT,
  TOKEN_ASYNC,
  TOKEN_AWAIT,
  TOKEN_BREAK,
  TOKEN_CLASS,
  TOKEN_CONTINUE,
  TOKEN_DEF,
  TOKEN_DEL,
  TOKEN_ELIF,
  TOKEN_ELSE,
  TOKEN_EXCEPT,
  TOKEN_FALSE,
  TOKEN_FINALLY,
  TOKEN_FOR,
  TOKEN_FROM,
  TOKEN_GLOBAL,
  TOKEN_IF,
  TOKEN_IMPORT,
  TOKEN_IN,
  TOKEN_IS,
  TOKEN_LAMBDA,
  TOKEN_NONE,
  TOKEN_NONLOCAL,
  TOKEN_NOT,
  TOKEN_OR,
  TOKEN_PASS,
  TOKEN_RAISE,
  TOKEN_RETURN,
  TOKEN_TRUE,
  TOKEN_TRY,
  TOKEN_WHILE,
  TOKEN_WITH,
  TOKEN_YIELD,
} LsPyTokenKind;

typedef struct {
  int kind;
  LsPyOp op; /* of an OPERATOR or an AUGMENT */
  guint32 start, end;
  LsPyValue value; /* of a NAME or a NUMBER */
} LsPyToken;

typedef struct {
  LsPy *py;
  const LsSource *source;
  const char *at, *end;
  gboolean is_expression; /* lines and indentation mean nothing */
  LsPyToken token;
  guint32 previous_end;
  LS_LIST(guint32) brackets; /* where the open ones stand */
  LS_LIST(int) indents;
  int pending_dedents;
} LsPyLexer;

/* Sets the lexer on the first token of @span. */
void ls_py_lexer_start(LsPyLexer *lexer, LsPy *py, LsSpan span, gboolean is_expression);
void ls_py_lexer_advance(LsPyLexer *lexer);

G_NORETURN void ls_py_syntax_error(const LsPyLexer *lexer, guint32 start, guint32 end,
                                   const char *format, ...) G_GNUC_PRINTF(4, 5);
