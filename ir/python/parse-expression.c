/* Expressions, by precedence climbing. */
#include "ir/python/parser.h"

typedef enum {
  LEVEL_NONE,
  LEVEL_OR,
  LEVEL_AND,
  LEVEL_NOT,
  LEVEL_COMPARISON,
  LEVEL_BIT_OR,
  LEVEL_BIT_XOR,
  LEVEL_BIT_AND,
  LEVEL_SHIFT,
  LEVEL_SUM,
  LEVEL_PRODUCT,
  LEVEL_SIGN,
  LEVEL_POWER,
} Level;

typedef const LsPyNode *(*ItemParser)(LsPyParser *parser);

static const LsPyNode *parse_level(LsPyParser *parser, Level lowest);

LsPyNode *ls_py_parser_finish(LsPyParser *parser, LsPyNodeKind kind, LsPyMark mark) {
  int n_children = parser->stack.len - mark.base;
  LsPyNode *node =
      ls_arena_alloc(parser->lexer.py->scratch, sizeof *node + n_children * sizeof(LsPyNode *));
  node->kind = kind;
  node->n_children = n_children;
  node->start = mark.start;
  node->end = MAX(parser->lexer.previous_end, mark.start);
  for (int i = 0; i < n_children; i++)
    node->child[i] = parser->stack.items[mark.base + i];
  parser->stack.len = mark.base;
  return node;
}

static const LsPyNode *finish_op(LsPyParser *parser, LsPyNodeKind kind, int op, LsPyMark mark) {
  LsPyNode *node = ls_py_parser_finish(parser, kind, mark);
  node->op = op;
  return node;
}

static const LsPyNode *finish_named(LsPyParser *parser, LsPyNodeKind kind, const LsPyStr *name,
                                    LsPyMark mark) {
  LsPyNode *node = ls_py_parser_finish(parser, kind, mark);
  node->name = name;
  return node;
}

void ls_py_parser_refuse(const LsPyParser *parser, const char *wanted) {
  const LsPyLexer *lexer = &parser->lexer;
  LsPyToken token = lexer->token;
  LsSpan span = {lexer->source, token.start, token.end};
  const char *text = lexer->source->text;
  if (token.kind == TOKEN_INDENT)
    ls_py_syntax_error(lexer, token.start, token.end, "this line is indented for no reason");
  if (token.kind == TOKEN_ASYNC || token.kind == TOKEN_AWAIT) {
    lexer->py->here = span;
    ls_py_fail(lexer->py, "input/unsupported", "coroutines are not supported");
  }
  /* A new line that makes no sense inside a bracket is as a rule the next statement. */
  guint32 opened = lexer->brackets.len > 0 ? lexer->brackets.items[0] : token.start;
  if (opened < token.start &&
      memchr(text + lexer->previous_end, '\n', token.start - lexer->previous_end))
    ls_py_syntax_error(lexer, opened, opened + 1,
                       "this `%c` is never closed, or a comma is missing before line %d",
                       text[opened], ls_span_position(span).line);
  const char *found = "a string";
  if (token.start == token.end)
    found = token.kind == TOKEN_NEWLINE ? "the end of the line" : "the end of the code";
  else if (token.kind != TOKEN_STRING)
    found = ls_format(lexer->py->scratch, "`%s`", ls_span_text(lexer->py->scratch, span));
  ls_py_syntax_error(lexer, token.start, token.end, "expected %s, not %s", wanted, found);
}

void ls_py_parser_expect(LsPyParser *parser, int kind, const char *wanted) {
  if (!parser_accept(parser, kind))
    ls_py_parser_refuse(parser, wanted);
}

const LsPyStr *ls_py_parse_identifier(LsPyParser *parser) {
  const LsPyStr *name = parser->lexer.token.value.str;
  ls_py_parser_expect(parser, TOKEN_NAME, "a name");
  return name;
}

const LsPyNode *ls_py_parse_name(LsPyParser *parser) {
  LsPyMark mark = parser_mark(parser);
  return finish_named(parser, LS_PY_NODE_NAME, ls_py_parse_identifier(parser), mark);
}

gboolean ls_py_parser_at_expression(const LsPyParser *parser) {
  switch (parser->lexer.token.kind) {
  case TOKEN_NAME:
  case TOKEN_NUMBER:
  case TOKEN_STRING:
  case TOKEN_OPERATOR:
  case TOKEN_ELLIPSIS:
  case TOKEN_TRUE:
  case TOKEN_FALSE:
  case TOKEN_NONE:
  case TOKEN_NOT:
  case TOKEN_LAMBDA:
  case TOKEN_YIELD:
  case '(':
  case '[':
  case '{':
    return TRUE;
  default:
    return FALSE;
  }
}

static const LsPyNode *parse_starred(LsPyParser *parser, ItemParser parse_plain) {
  LsPyMark mark = parser_mark(parser);
  if (!parser_accept_op(parser, LS_PY_MUL))
    return parse_plain(parser);
  parser_push(parser, parse_plain(parser));
  return ls_py_parser_finish(parser, LS_PY_NODE_STARRED, mark);
}

static const LsPyNode *parse_item(LsPyParser *parser) {
  return parse_starred(parser, ls_py_parse_test);
}

static const LsPyNode *parse_operand(LsPyParser *parser) {
  return parse_level(parser, LEVEL_BIT_OR);
}

static const LsPyNode *parse_target(LsPyParser *parser) {
  return parse_starred(parser, parse_operand);
}

/* Pushes the items after a first one. A last comma is allowed. Only a slice starts with `:`. */
static void parse_further_items(LsPyParser *parser, ItemParser parse) {
  while (parser_accept(parser, ',') &&
         (ls_py_parser_at_expression(parser) || (parser_at(parser, ':') && parse != parse_item)))
    parser_push(parser, parse(parser));
}

static const LsPyNode *parse_bare_tuple(LsPyParser *parser, ItemParser parse) {
  LsPyMark mark = parser_mark(parser);
  const LsPyNode *first = parse(parser);
  if (!parser_at(parser, ','))
    return first;
  parser_push(parser, first);
  parse_further_items(parser, parse);
  return ls_py_parser_finish(parser, LS_PY_NODE_TUPLE, mark);
}

const LsPyNode *ls_py_parse_values(LsPyParser *parser) {
  return parse_bare_tuple(parser, parse_item);
}

void ls_py_check_target(const LsPyParser *parser, const LsPyNode *target) {
  if (target->kind == LS_PY_NODE_TUPLE || target->kind == LS_PY_NODE_LIST) {
    int n_starred = 0;
    LS_EACH (item, ls_py_children(target, 0)) {
      gboolean starred = item->kind == LS_PY_NODE_STARRED;
      if (starred && n_starred++)
        ls_py_syntax_error(&parser->lexer, item->start, item->end, "only one target can have `*`");
      ls_py_check_target(parser, starred ? item->child[0] : item);
    }
  } else if (target->kind != LS_PY_NODE_NAME && target->kind != LS_PY_NODE_ATTRIBUTE &&
             target->kind != LS_PY_NODE_SUBSCRIPT) {
    ls_py_syntax_error(&parser->lexer, target->start, target->end, "this cannot be assigned to");
  }
}

const LsPyNode *ls_py_parse_targets(LsPyParser *parser) {
  const LsPyNode *target = parse_bare_tuple(parser, parse_target);
  ls_py_check_target(parser, target);
  return target;
}

/* Pushes the clauses after the item of a comprehension. */
static void parse_clauses(LsPyParser *parser) {
  for (;;) {
    LsPyMark mark = parser_mark(parser);
    if (parser_accept(parser, TOKEN_FOR)) {
      parser_push(parser, ls_py_parse_targets(parser));
      ls_py_parser_expect(parser, TOKEN_IN, "`in`");
      parser_push(parser, parse_level(parser, LEVEL_OR));
      parser_push(parser, ls_py_parser_finish(parser, LS_PY_NODE_FOR_CLAUSE, mark));
    } else if (parser_accept(parser, TOKEN_IF)) {
      parser_push(parser, parse_level(parser, LEVEL_OR));
    } else {
      return;
    }
  }
}

static const LsPyNode *parse_dict_entry(LsPyParser *parser, const LsPyNode *key, LsPyMark mark) {
  parser_push(parser, key);
  ls_py_parser_expect(parser, ':', "`:`");
  parser_push(parser, ls_py_parse_test(parser));
  return ls_py_parser_finish(parser, LS_PY_NODE_TUPLE, mark);
}

static const LsPyNode *parse_double_starred(LsPyParser *parser) {
  LsPyMark mark = parser_mark(parser);
  ls_py_lexer_advance(&parser->lexer);
  parser_push(parser, ls_py_parse_test(parser));
  return ls_py_parser_finish(parser, LS_PY_NODE_KEYWORD, mark);
}

static const LsPyNode *parse_dict_item(LsPyParser *parser) {
  LsPyMark mark = parser_mark(parser);
  if (parser_at_op(parser, LS_PY_POW))
    return parse_double_starred(parser);
  return parse_dict_entry(parser, ls_py_parse_test(parser), mark);
}

/* The first item between braces tells a set from a dict. */
static const LsPyNode *parse_first_item(LsPyParser *parser, LsPyNodeKind *kind) {
  if (*kind != LS_PY_NODE_DICT)
    return parse_item(parser);
  if (parser_at_op(parser, LS_PY_POW))
    return parse_double_starred(parser);
  LsPyMark mark = parser_mark(parser);
  const LsPyNode *first = parse_item(parser);
  if (parser_at(parser, ':'))
    return parse_dict_entry(parser, first, mark);
  *kind = LS_PY_NODE_SET;
  return first;
}

/* Whatever stands between brackets: a display, a comprehension or a plain expression. */
static const LsPyNode *parse_display(LsPyParser *parser, LsPyNodeKind kind, int closing,
                                     const char *wanted) {
  LsPyMark mark = parser_mark(parser);
  ls_py_lexer_advance(&parser->lexer);
  if (parser_accept(parser, closing))
    return ls_py_parser_finish(parser, kind, mark);
  const LsPyNode *first = parse_first_item(parser, &kind);
  if (kind == LS_PY_NODE_TUPLE && parser_accept(parser, closing))
    return first;
  parser_push(parser, first);
  if (parser_at(parser, TOKEN_FOR)) {
    parse_clauses(parser);
    ls_py_parser_expect(parser, closing, wanted);
    return finish_op(parser, LS_PY_NODE_COMPREHENSION,
                     kind == LS_PY_NODE_TUPLE ? LS_PY_NODE_YIELD : kind, mark);
  }
  parse_further_items(parser, kind == LS_PY_NODE_DICT ? parse_dict_item : parse_item);
  ls_py_parser_expect(parser, closing, wanted);
  return ls_py_parser_finish(parser, kind, mark);
}

static const LsPyNode *parse_constant(LsPyParser *parser, LsPyValue value) {
  LsPyMark mark = parser_mark(parser);
  ls_py_lexer_advance(&parser->lexer);
  LsPyNode *node = ls_py_parser_finish(parser, LS_PY_NODE_CONSTANT, mark);
  node->constant = value;
  return node;
}

static const LsPyNode *parse_atom(LsPyParser *parser) {
  switch (parser->lexer.token.kind) {
  case TOKEN_NAME:
    return ls_py_parse_name(parser);
  case TOKEN_NUMBER:
    return parse_constant(parser, parser->lexer.token.value);
  case TOKEN_STRING:
    return ls_py_parse_strings(parser);
  case TOKEN_TRUE:
  case TOKEN_FALSE:
    return parse_constant(parser, ls_py_bool(parser_at(parser, TOKEN_TRUE)));
  case TOKEN_NONE:
    return parse_constant(parser, LS_PY_NONE);
  case TOKEN_ELLIPSIS:
    return parse_constant(parser, ls_py_object(&ls_py_ellipsis_type, NULL));
  case '(':
    return parse_display(parser, LS_PY_NODE_TUPLE, ')', "`,` or `)`");
  case '[':
    return parse_display(parser, LS_PY_NODE_LIST, ']', "`,` or `]`");
  case '{':
    return parse_display(parser, LS_PY_NODE_DICT, '}', "`,` or `}`");
  default:
    ls_py_parser_refuse(parser, "an expression");
  }
}

static const LsPyNode *parse_argument(LsPyParser *parser) {
  LsPyMark mark = parser_mark(parser);
  if (parser_at_op(parser, LS_PY_POW))
    return parse_double_starred(parser);
  const LsPyNode *value = parse_item(parser);
  if (value->kind == LS_PY_NODE_NAME && parser_accept(parser, '=')) {
    parser_push(parser, ls_py_parse_test(parser));
    return finish_named(parser, LS_PY_NODE_KEYWORD, value->name, mark);
  }
  if (!parser_at(parser, TOKEN_FOR))
    return value;
  parser_push(parser, value);
  parse_clauses(parser);
  return finish_op(parser, LS_PY_NODE_COMPREHENSION, LS_PY_NODE_YIELD, mark);
}

void ls_py_parse_arguments(LsPyParser *parser) {
  gboolean saw_keyword = FALSE;
  while (!parser_at(parser, ')')) {
    const LsPyNode *argument = parse_argument(parser);
    if (argument->kind == LS_PY_NODE_KEYWORD)
      saw_keyword = TRUE;
    else if (saw_keyword && argument->kind != LS_PY_NODE_STARRED)
      ls_py_syntax_error(&parser->lexer, argument->start, argument->end,
                         "a positional argument cannot follow a keyword argument");
    parser_push(parser, argument);
    if (!parser_accept(parser, ','))
      break;
  }
  ls_py_parser_expect(parser, ')', "`,` or `)`");
}

static const LsPyNode *parse_optional_test(LsPyParser *parser) {
  return ls_py_parser_at_expression(parser) ? ls_py_parse_test(parser) : NULL;
}

static const LsPyNode *parse_index(LsPyParser *parser) {
  LsPyMark mark = parser_mark(parser);
  const LsPyNode *first = parser_at(parser, ':') ? NULL : parse_item(parser);
  if (!parser_accept(parser, ':'))
    return first;
  parser_push(parser, first);
  parser_push(parser, parse_optional_test(parser));
  parser_push(parser, parser_accept(parser, ':') ? parse_optional_test(parser) : NULL);
  return ls_py_parser_finish(parser, LS_PY_NODE_SLICE, mark);
}

static const LsPyNode *parse_key(LsPyParser *parser) {
  LsPyMark mark = parser_mark(parser);
  const LsPyNode *key = parse_bare_tuple(parser, parse_index);
  if (key->kind != LS_PY_NODE_STARRED)
    return key;
  parser_push(parser, key);
  return ls_py_parser_finish(parser, LS_PY_NODE_TUPLE, mark);
}

static const LsPyNode *parse_primary(LsPyParser *parser) {
  LsPyMark mark = parser_mark(parser);
  const LsPyNode *node = parse_atom(parser);
  for (;;) {
    int opening = parser->lexer.token.kind;
    if (opening != '.' && opening != '(' && opening != '[')
      return node;
    parser_push(parser, node);
    ls_py_lexer_advance(&parser->lexer);
    if (opening == '.') {
      node = finish_named(parser, LS_PY_NODE_ATTRIBUTE, ls_py_parse_identifier(parser), mark);
    } else if (opening == '(') {
      ls_py_parse_arguments(parser);
      node = ls_py_parser_finish(parser, LS_PY_NODE_CALL, mark);
    } else {
      parser_push(parser, parse_key(parser));
      ls_py_parser_expect(parser, ']', "`,` or `]`");
      node = ls_py_parser_finish(parser, LS_PY_NODE_SUBSCRIPT, mark);
    }
  }
}

static const LsPyNode *parse_prefixed(LsPyParser *parser, LsPyOp op, Level level) {
  LsPyMark mark = parser_mark(parser);
  ls_py_check_stack(parser->lexer.py);
  ls_py_lexer_advance(&parser->lexer);
  parser_push(parser, parse_level(parser, level));
  return finish_op(parser, LS_PY_NODE_UNARY, op, mark);
}

static const LsPyNode *parse_unary(LsPyParser *parser, Level lowest) {
  if (parser_at(parser, TOKEN_NOT) && lowest <= LEVEL_NOT)
    return parse_prefixed(parser, LS_PY_NOT, LEVEL_NOT);
  if (parser_at_op(parser, LS_PY_SUB))
    return parse_prefixed(parser, LS_PY_NEGATE, LEVEL_SIGN);
  if (parser_at_op(parser, LS_PY_ADD))
    return parse_prefixed(parser, LS_PY_PLUS, LEVEL_SIGN);
  if (parser_at_op(parser, LS_PY_INVERT))
    return parse_prefixed(parser, LS_PY_INVERT, LEVEL_SIGN);
  return parse_primary(parser);
}

/* The level of the infix operator that comes next, if one does. */
static Level infix_level(const LsPyParser *parser) {
  static const guint8 levels[LS_PY_ABS + 1] = {
      [LS_PY_ADD] = LEVEL_SUM,          [LS_PY_SUB] = LEVEL_SUM,
      [LS_PY_MUL] = LEVEL_PRODUCT,      [LS_PY_DIV] = LEVEL_PRODUCT,
      [LS_PY_FLOORDIV] = LEVEL_PRODUCT, [LS_PY_MOD] = LEVEL_PRODUCT,
      [LS_PY_MATMUL] = LEVEL_PRODUCT,   [LS_PY_POW] = LEVEL_POWER,
      [LS_PY_SHIFT_LEFT] = LEVEL_SHIFT, [LS_PY_SHIFT_RIGHT] = LEVEL_SHIFT,
      [LS_PY_BIT_AND] = LEVEL_BIT_AND,  [LS_PY_BIT_OR] = LEVEL_BIT_OR,
      [LS_PY_BIT_XOR] = LEVEL_BIT_XOR,
  };
  const LsPyToken *token = &parser->lexer.token;
  switch (token->kind) {
  case TOKEN_OPERATOR:
    return ls_py_is_comparison(token->op) ? LEVEL_COMPARISON : levels[token->op];
  case TOKEN_IN:
  case TOKEN_IS:
  case TOKEN_NOT:
    return LEVEL_COMPARISON;
  case TOKEN_AND:
    return LEVEL_AND;
  case TOKEN_OR:
    return LEVEL_OR;
  default:
    return LEVEL_NONE;
  }
}

static LsPyOp parse_infix(LsPyParser *parser) {
  LsPyToken token = parser->lexer.token;
  ls_py_check_stack(parser->lexer.py);
  ls_py_lexer_advance(&parser->lexer);
  switch (token.kind) {
  case TOKEN_AND:
    return LS_PY_AND;
  case TOKEN_OR:
    return LS_PY_OR;
  case TOKEN_IN:
    return LS_PY_IN;
  case TOKEN_IS:
    return parser_accept(parser, TOKEN_NOT) ? LS_PY_IS_NOT : LS_PY_IS;
  case TOKEN_NOT:
    ls_py_parser_expect(parser, TOKEN_IN, "`in`");
    return LS_PY_NOT_IN;
  default:
    return token.op;
  }
}

/* The left side is on the stack, and the first @op and its right side have been read. */
static const LsPyNode *parse_chain(LsPyParser *parser, LsPyMark mark, LsPyOp op,
                                   const LsPyNode *right) {
  for (;;) {
    LsPyMark link = {right->start, parser->stack.len};
    parser_push(parser, right);
    parser_push(parser, finish_op(parser, LS_PY_NODE_UNARY, op, link));
    if (infix_level(parser) != LEVEL_COMPARISON)
      return ls_py_parser_finish(parser, LS_PY_NODE_CHAIN, mark);
    op = parse_infix(parser);
    right = parse_operand(parser);
  }
}

static const LsPyNode *parse_level(LsPyParser *parser, Level lowest) {
  LsPyMark mark = parser_mark(parser);
  const LsPyNode *left = parse_unary(parser, lowest);
  for (Level level; (level = infix_level(parser)) >= lowest;) {
    parser_push(parser, left);
    LsPyOp op = parse_infix(parser);
    const LsPyNode *right = parse_level(parser, level == LEVEL_POWER ? LEVEL_SIGN : level + 1);
    if (level == LEVEL_COMPARISON && infix_level(parser) == LEVEL_COMPARISON) {
      left = parse_chain(parser, mark, op, right);
    } else {
      parser_push(parser, right);
      left = finish_op(parser, level <= LEVEL_AND ? LS_PY_NODE_LOGIC : LS_PY_NODE_BINARY, op, mark);
    }
  }
  return left;
}

static const LsPyNode *parse_parameter(LsPyParser *parser, LsPyParamKind kind, int closing) {
  LsPyMark mark = parser_mark(parser);
  const LsPyStr *name = ls_py_parse_identifier(parser);
  parser_push(parser, closing == ')' && parser_accept(parser, ':') ? parse_item(parser) : NULL);
  parser_push(parser, parser_accept(parser, '=') ? ls_py_parse_test(parser) : NULL);
  LsPyNode *node = ls_py_parser_finish(parser, LS_PY_NODE_PARAM, mark);
  node->name = name;
  node->op = kind;
  return node;
}

const LsPyNode *ls_py_parse_parameters(LsPyParser *parser, int closing) {
  LsPyMark mark = parser_mark(parser);
  LsPyParamKind plain = LS_PY_PARAM_PLAIN;
  while (!parser_at(parser, closing)) {
    if (parser_accept_op(parser, LS_PY_MUL)) {
      plain = LS_PY_PARAM_KEYWORD_ONLY;
      if (parser_at(parser, TOKEN_NAME))
        parser_push(parser, parse_parameter(parser, LS_PY_PARAM_STAR, closing));
    } else if (parser_accept_op(parser, LS_PY_POW)) {
      parser_push(parser, parse_parameter(parser, LS_PY_PARAM_DOUBLE_STAR, closing));
    } else if (!parser_accept_op(parser, LS_PY_DIV)) {
      parser_push(parser, parse_parameter(parser, plain, closing));
    }
    if (!parser_accept(parser, ','))
      break;
  }
  ls_py_parser_expect(parser, closing, closing == ')' ? "`,` or `)`" : "`:`");
  return ls_py_parser_finish(parser, LS_PY_NODE_TUPLE, mark);
}

static const LsPyNode *parse_yield(LsPyParser *parser, LsPyMark mark) {
  if (!parser->within.function)
    ls_py_syntax_error(&parser->lexer, mark.start, parser->lexer.previous_end,
                       "`yield` is outside a function");
  parser->within.generator = TRUE;
  gboolean from = parser_accept(parser, TOKEN_FROM);
  parser_push(parser,
              from || ls_py_parser_at_expression(parser) ? ls_py_parse_values(parser) : NULL);
  return finish_op(parser, LS_PY_NODE_YIELD, from, mark);
}

const LsPyNode *ls_py_parse_test(LsPyParser *parser) {
  LsPyMark mark = parser_mark(parser);
  ls_py_check_stack(parser->lexer.py);
  if (parser_accept(parser, TOKEN_YIELD))
    return parse_yield(parser, mark);
  if (parser_accept(parser, TOKEN_LAMBDA)) {
    parser_push(parser, ls_py_parse_parameters(parser, ':'));
    parser_push(parser, ls_py_parse_test(parser));
    return ls_py_parser_finish(parser, LS_PY_NODE_LAMBDA, mark);
  }
  const LsPyNode *node = parse_level(parser, LEVEL_OR);
  if (node->kind == LS_PY_NODE_NAME && parser_accept(parser, TOKEN_WALRUS)) {
    parser_push(parser, ls_py_parse_test(parser));
    return finish_named(parser, LS_PY_NODE_WALRUS, node->name, mark);
  }
  if (!parser_accept(parser, TOKEN_IF))
    return node;
  parser_push(parser, parse_level(parser, LEVEL_OR));
  parser_push(parser, node);
  ls_py_parser_expect(parser, TOKEN_ELSE, "`else`");
  parser_push(parser, ls_py_parse_test(parser));
  return ls_py_parser_finish(parser, LS_PY_NODE_IF_ELSE, mark);
}

const LsPyNode *ls_py_parse_expression(LsPy *py, LsSpan span) {
  LsPyParser parser = {0};
  ls_py_lexer_start(&parser.lexer, py, span, TRUE);
  const LsPyNode *node = ls_py_parse_values(&parser);
  ls_py_parser_expect(&parser, TOKEN_END, "the end of the expression");
  return node;
}
