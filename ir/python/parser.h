/* What the parsers of expressions, strings and statements share. They descend recursively with one
 * token of lookahead, and gather a node's children on one stack. */
#pragma once

#include "ir/python/lexer.h"

/* What the text being read lies in. */
typedef struct {
  gboolean function, loop, generator;
} LsPyEnclosure;

typedef struct {
  LsPyLexer lexer;
  LsPyNodes stack;
  LsPyEnclosure within;
} LsPyParser;

/* Where a node starts, in the text and on the stack. */
typedef struct {
  guint32 start;
  int base;
} LsPyMark;

static inline LsPyMark parser_mark(const LsPyParser *parser) {
  return (LsPyMark){parser->lexer.token.start, parser->stack.len};
}

static inline void parser_push(LsPyParser *parser, const LsPyNode *node) {
  if (G_LIKELY(parser->stack.len < parser->stack.capacity))
    parser->stack.items[parser->stack.len++] = node;
  else
    ls_list_push(parser->lexer.py->scratch, &parser->stack, node);
}

static inline gboolean parser_at(const LsPyParser *parser, int kind) {
  return parser->lexer.token.kind == kind;
}

static inline gboolean parser_at_op(const LsPyParser *parser, LsPyOp op) {
  return parser_at(parser, TOKEN_OPERATOR) && parser->lexer.token.op == op;
}

static inline gboolean parser_accept(LsPyParser *parser, int kind) {
  if (!parser_at(parser, kind))
    return FALSE;
  ls_py_lexer_advance(&parser->lexer);
  return TRUE;
}

static inline gboolean parser_accept_op(LsPyParser *parser, LsPyOp op) {
  return parser_at_op(parser, op) && parser_accept(parser, TOKEN_OPERATOR);
}

/* A node of all that was pushed and read since @mark. */
LsPyNode *ls_py_parser_finish(LsPyParser *parser, LsPyNodeKind kind, LsPyMark mark);

/* @wanted is as a message shows it, such as "`:`" or "a name". */
G_NORETURN void ls_py_parser_refuse(const LsPyParser *parser, const char *wanted);
void ls_py_parser_expect(LsPyParser *parser, int kind, const char *wanted);
const LsPyStr *ls_py_parse_identifier(LsPyParser *parser);
const LsPyNode *ls_py_parse_name(LsPyParser *parser);

gboolean ls_py_parser_at_expression(const LsPyParser *parser);
const LsPyNode *ls_py_parse_test(LsPyParser *parser);

/* One expression, or a tuple without brackets. */
const LsPyNode *ls_py_parse_values(LsPyParser *parser);
const LsPyNode *ls_py_parse_targets(LsPyParser *parser);
void ls_py_check_target(const LsPyParser *parser, const LsPyNode *target);

/* These stop after the closing bracket. The first pushes what it reads. */
void ls_py_parse_arguments(LsPyParser *parser);
const LsPyNode *ls_py_parse_parameters(LsPyParser *parser, int closing);

/* A run of adjacent string literals. */
const LsPyNode *ls_py_parse_strings(LsPyParser *parser);
