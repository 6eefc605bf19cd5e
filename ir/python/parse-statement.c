/* Statements. */
#include "ir/python/parser.h"

enum {
  MAX_LINE_MEGABYTES = 4
};

static void parse_statement(LsPyParser *parser);

static G_NORETURN void refuse_keyword(const LsPyParser *parser, LsPyMark mark, const char *why) {
  ls_py_syntax_error(&parser->lexer, mark.start, parser->lexer.previous_end, "%s", why);
}

static const LsPyStr *parse_dotted_name(LsPyParser *parser) {
  LsPy *py = parser->lexer.py;
  LsPyText text = {0};
  do {
    if (text.len)
      ls_py_append(py, &text, ".", 1);
    ls_py_append(py, &text, ls_py_parse_identifier(parser)->text, -1);
  } while (parser_accept(parser, '.'));
  return ls_py_finish(py, text).str;
}

static void parse_aliases(LsPyParser *parser) {
  do {
    LsPyMark mark = parser_mark(parser);
    const LsPyStr *name = parse_dotted_name(parser);
    parser_push(parser, parser_accept(parser, TOKEN_AS) ? ls_py_parse_name(parser) : NULL);
    LsPyNode *alias = ls_py_parser_finish(parser, LS_PY_NODE_ALIAS, mark);
    alias->name = name;
    parser_push(parser, alias);
  } while (parser_accept(parser, ',') && parser_at(parser, TOKEN_NAME));
}

static const LsPyNode *parse_import_from(LsPyParser *parser, LsPyMark mark) {
  gboolean relative = FALSE;
  while (parser_accept(parser, '.') || parser_accept(parser, TOKEN_ELLIPSIS))
    relative = TRUE;
  const LsPyStr *module =
      relative && parser_at(parser, TOKEN_IMPORT) ? NULL : parse_dotted_name(parser);
  ls_py_parser_expect(parser, TOKEN_IMPORT, "`import`");
  if (parser_accept(parser, '(')) {
    parse_aliases(parser);
    ls_py_parser_expect(parser, ')', "`)`");
  } else if (!parser_accept_op(parser, LS_PY_MUL)) {
    parse_aliases(parser);
  }
  LsPyNode *node = ls_py_parser_finish(parser, LS_PY_NODE_IMPORT_FROM, mark);
  /* The user's own files are as unknown as any other package. */
  node->name = relative ? ls_py_name(parser->lexer.py, ".") : module;
  return node;
}

static const LsPyNode *parse_assignment(LsPyParser *parser, LsPyMark mark, const LsPyNode *first) {
  parser_push(parser, NULL);
  const LsPyNode *last = first;
  while (parser_accept(parser, '=')) {
    ls_py_check_target(parser, last);
    parser_push(parser, last);
    last = ls_py_parse_values(parser);
  }
  parser->stack.items[mark.base] = last;
  return ls_py_parser_finish(parser, LS_PY_NODE_ASSIGN, mark);
}

static void check_single_target(const LsPyParser *parser, const LsPyNode *target) {
  if (target->kind == LS_PY_NODE_TUPLE || target->kind == LS_PY_NODE_LIST)
    ls_py_syntax_error(&parser->lexer, target->start, target->end, "this must be a single target");
  ls_py_check_target(parser, target);
}

static const LsPyNode *parse_expression_statement(LsPyParser *parser) {
  LsPyMark mark = parser_mark(parser);
  const LsPyNode *first = ls_py_parse_values(parser);
  LsPyOp op = parser->lexer.token.op;
  if (parser_at(parser, '='))
    return parse_assignment(parser, mark, first);
  if (parser_accept(parser, TOKEN_AUGMENT)) {
    check_single_target(parser, first);
    parser_push(parser, ls_py_parse_values(parser));
    parser_push(parser, first);
    LsPyNode *node = ls_py_parser_finish(parser, LS_PY_NODE_AUGMENTED, mark);
    node->op = op;
    return node;
  }
  if (parser_accept(parser, ':')) {
    check_single_target(parser, first);
    const LsPyNode *annotation = ls_py_parse_test(parser);
    parser_push(parser, parser_accept(parser, '=') ? ls_py_parse_values(parser) : NULL);
    parser_push(parser, first);
    parser_push(parser, annotation);
    return ls_py_parser_finish(parser, LS_PY_NODE_ANNOTATED, mark);
  }
  if (first->kind == LS_PY_NODE_NAME && g_str_equal(first->name->text, "match") &&
      ls_py_parser_at_expression(parser))
    ls_py_fail(parser->lexer.py, "input/unsupported", "`match` statements are not supported");
  return first;
}

static const LsPyNode *parse_optional_values(LsPyParser *parser) {
  return ls_py_parser_at_expression(parser) ? ls_py_parse_values(parser) : NULL;
}

/* Pushes what follows @keyword, and returns the kind of the statement. */
static LsPyNodeKind parse_after_keyword(LsPyParser *parser, int keyword, LsPyMark mark) {
  switch (keyword) {
  case TOKEN_BREAK:
  case TOKEN_CONTINUE:
    if (!parser->within.loop)
      refuse_keyword(parser, mark, "this is outside a loop");
    return keyword == TOKEN_BREAK ? LS_PY_NODE_BREAK : LS_PY_NODE_CONTINUE;
  case TOKEN_RETURN:
    if (!parser->within.function)
      refuse_keyword(parser, mark, "`return` is outside a function");
    parser_push(parser, parse_optional_values(parser));
    return LS_PY_NODE_RETURN;
  case TOKEN_RAISE:
    parser_push(parser, parse_optional_values(parser));
    if (parser_accept(parser, TOKEN_FROM))
      ls_py_parse_test(parser);
    return LS_PY_NODE_RAISE;
  case TOKEN_ASSERT:
    parser_push(parser, ls_py_parse_test(parser));
    parser_push(parser, parser_accept(parser, ',') ? ls_py_parse_test(parser) : NULL);
    return LS_PY_NODE_ASSERT;
  case TOKEN_DEL:
    parser_push(parser, ls_py_parse_targets(parser));
    return LS_PY_NODE_DELETE;
  case TOKEN_GLOBAL:
  case TOKEN_NONLOCAL:
    do
      parser_push(parser, ls_py_parse_name(parser));
    while (parser_accept(parser, ','));
    return keyword == TOKEN_GLOBAL ? LS_PY_NODE_GLOBAL : LS_PY_NODE_NONLOCAL;
  case TOKEN_IMPORT:
    parse_aliases(parser);
    return LS_PY_NODE_IMPORT;
  case TOKEN_PASS:
    return LS_PY_NODE_PASS;
  default:
    refuse_keyword(parser, mark, "a statement cannot start with this");
  }
}

static const LsPyNode *parse_simple_statement(LsPyParser *parser) {
  LsPyMark mark = parser_mark(parser);
  int keyword = parser->lexer.token.kind;
  if (keyword < TOKEN_AND || keyword == TOKEN_ASYNC || keyword == TOKEN_AWAIT ||
      ls_py_parser_at_expression(parser))
    return parse_expression_statement(parser);
  ls_py_lexer_advance(&parser->lexer);
  if (keyword == TOKEN_FROM)
    return parse_import_from(parser, mark);
  return ls_py_parser_finish(parser, parse_after_keyword(parser, keyword, mark), mark);
}

static void parse_line(LsPyParser *parser) {
  do
    parser_push(parser, parse_simple_statement(parser));
  while (parser_accept(parser, ';') && !parser_at(parser, TOKEN_NEWLINE));
  ls_py_parser_expect(parser, TOKEN_NEWLINE, "the end of the statement");
}

/* From the colon on. */
static const LsPyNode *parse_suite(LsPyParser *parser) {
  ls_py_parser_expect(parser, ':', "`:`");
  LsPyMark mark = parser_mark(parser);
  if (!parser_accept(parser, TOKEN_NEWLINE)) {
    parse_line(parser);
  } else {
    ls_py_parser_expect(parser, TOKEN_INDENT, "an indented line");
    while (!parser_accept(parser, TOKEN_DEDENT))
      parse_statement(parser);
  }
  LsPyNode *suite = ls_py_parser_finish(parser, LS_PY_NODE_SUITE, mark);
  /* The last token was a line break, or a dedent that stands where the next statement starts. */
  suite->end = suite->child[suite->n_children - 1]->end;
  return suite;
}

static const LsPyNode *parse_optional_suite(LsPyParser *parser, int keyword) {
  return parser_accept(parser, keyword) ? parse_suite(parser) : NULL;
}

static LsPyNode *finish_compound(LsPyParser *parser, LsPyNodeKind kind, LsPyMark mark,
                                 guint32 header_end) {
  LsPyNode *node = ls_py_parser_finish(parser, kind, mark);
  node->end = header_end;
  return node;
}

static const LsPyNode *parse_if(LsPyParser *parser, LsPyMark mark) {
  parser_push(parser, ls_py_parse_test(parser));
  guint32 header_end = parser->lexer.previous_end;
  parser_push(parser, parse_suite(parser));
  LsPyMark otherwise = parser_mark(parser);
  if (parser_accept(parser, TOKEN_ELIF)) {
    parser_push(parser, parse_if(parser, otherwise));
    parser_push(parser, ls_py_parser_finish(parser, LS_PY_NODE_SUITE, otherwise));
  } else {
    parser_push(parser, parse_optional_suite(parser, TOKEN_ELSE));
  }
  return finish_compound(parser, LS_PY_NODE_IF, mark, header_end);
}

static const LsPyNode *parse_loop(LsPyParser *parser, LsPyNodeKind kind, LsPyMark mark) {
  const LsPyNode *target = NULL;
  if (kind == LS_PY_NODE_FOR) {
    target = ls_py_parse_targets(parser);
    ls_py_parser_expect(parser, TOKEN_IN, "`in`");
  }
  parser_push(parser, ls_py_parse_values(parser));
  guint32 header_end = parser->lexer.previous_end;
  gboolean was_in_loop = parser->within.loop;
  parser->within.loop = TRUE;
  parser_push(parser, parse_suite(parser));
  parser->within.loop = was_in_loop;
  parser_push(parser, parse_optional_suite(parser, TOKEN_ELSE));
  if (target)
    parser_push(parser, target);
  return finish_compound(parser, kind, mark, header_end);
}

/* `with a, b:` is read as one `with` inside another. */
static const LsPyNode *parse_with(LsPyParser *parser, LsPyMark mark) {
  parser_push(parser, ls_py_parse_test(parser));
  const LsPyNode *target = parser_accept(parser, TOKEN_AS) ? ls_py_parse_test(parser) : NULL;
  if (target)
    ls_py_check_target(parser, target);
  guint32 header_end = parser->lexer.previous_end;
  if (parser_accept(parser, ',')) {
    LsPyMark inner = parser_mark(parser);
    parser_push(parser, parse_with(parser, inner));
    parser_push(parser, ls_py_parser_finish(parser, LS_PY_NODE_SUITE, inner));
  } else {
    parser_push(parser, parse_suite(parser));
  }
  parser_push(parser, target);
  return finish_compound(parser, LS_PY_NODE_WITH, mark, header_end);
}

static const LsPyNode *parse_handler(LsPyParser *parser) {
  LsPyMark mark = parser_mark(parser);
  ls_py_lexer_advance(&parser->lexer);
  parser_push(parser, parse_optional_values(parser));
  const LsPyStr *name = parser_accept(parser, TOKEN_AS) ? ls_py_parse_identifier(parser) : NULL;
  guint32 header_end = parser->lexer.previous_end;
  parser_push(parser, parse_suite(parser));
  LsPyNode *handler = finish_compound(parser, LS_PY_NODE_HANDLER, mark, header_end);
  handler->name = name;
  return handler;
}

static const LsPyNode *parse_try(LsPyParser *parser, LsPyMark mark) {
  guint32 header_end = parser->lexer.previous_end;
  parser_push(parser, parse_suite(parser));
  parser_push(parser, NULL);
  parser_push(parser, NULL);
  if (!parser_at(parser, TOKEN_EXCEPT) && !parser_at(parser, TOKEN_FINALLY))
    ls_py_parser_refuse(parser, "`except` or `finally`");
  while (parser_at(parser, TOKEN_EXCEPT))
    parser_push(parser, parse_handler(parser));
  const LsPyNode *otherwise = parse_optional_suite(parser, TOKEN_ELSE);
  const LsPyNode *finally = parse_optional_suite(parser, TOKEN_FINALLY);
  parser->stack.items[mark.base + 1] = otherwise;
  parser->stack.items[mark.base + 2] = finally;
  return finish_compound(parser, LS_PY_NODE_TRY, mark, header_end);
}

static const LsPyNode *parse_type_parameters(LsPyParser *parser) {
  LsPyMark mark = parser_mark(parser);
  if (!parser_accept(parser, '['))
    return NULL;
  do {
    parser_push(parser, ls_py_parse_name(parser));
    if (parser_accept(parser, ':'))
      ls_py_parse_test(parser);
  } while (parser_accept(parser, ',') && parser_at(parser, TOKEN_NAME));
  ls_py_parser_expect(parser, ']', "`,` or `]`");
  return ls_py_parser_finish(parser, LS_PY_NODE_TUPLE, mark);
}

static const LsPyNode *parse_bases(LsPyParser *parser) {
  LsPyMark mark = parser_mark(parser);
  if (parser_accept(parser, '('))
    ls_py_parse_arguments(parser);
  return ls_py_parser_finish(parser, LS_PY_NODE_TUPLE, mark);
}

static const LsPyNode *parse_decorators(LsPyParser *parser) {
  LsPyMark mark = parser_mark(parser);
  while (parser_accept_op(parser, LS_PY_MATMUL)) {
    parser_push(parser, ls_py_parse_test(parser));
    ls_py_parser_expect(parser, TOKEN_NEWLINE, "the end of the line");
  }
  return parser->stack.len > mark.base ? ls_py_parser_finish(parser, LS_PY_NODE_TUPLE, mark) : NULL;
}

/* A `def` or a `class`. */
static const LsPyNode *parse_definition(LsPyParser *parser) {
  const LsPyNode *decorators = parse_decorators(parser);
  LsPyMark mark = parser_mark(parser);
  gboolean is_class = parser_accept(parser, TOKEN_CLASS);
  if (!is_class)
    ls_py_parser_expect(parser, TOKEN_DEF, "`def` or `class`");
  const LsPyStr *name = ls_py_parse_identifier(parser);
  guint32 header_end = parser->lexer.previous_end;
  const LsPyNode *type_parameters = parse_type_parameters(parser);
  if (!is_class)
    ls_py_parser_expect(parser, '(', "`(`");
  parser_push(parser, is_class ? parse_bases(parser) : ls_py_parse_parameters(parser, ')'));
  if (!is_class && parser_accept(parser, TOKEN_ARROW))
    ls_py_parse_test(parser);

  LsPyEnclosure outer = parser->within;
  parser->within = (LsPyEnclosure){.function = !is_class};
  parser_push(parser, parse_suite(parser));
  gboolean is_generator = parser->within.generator;
  parser->within = outer;

  parser_push(parser, decorators);
  parser_push(parser, type_parameters);
  LsPyNode *node =
      finish_compound(parser, is_class ? LS_PY_NODE_CLASS : LS_PY_NODE_DEF, mark, header_end);
  node->name = name;
  node->op = is_generator;
  return node;
}

static void parse_statement(LsPyParser *parser) {
  LsPy *py = parser->lexer.py;
  LsPyMark mark = parser_mark(parser);
  py->here = (LsSpan){parser->lexer.source, mark.start, parser->lexer.token.end};
  ls_py_spend(py, 1);
  ls_py_reserve(py, 1, 1);
  if (parser_accept(parser, TOKEN_IF))
    parser_push(parser, parse_if(parser, mark));
  else if (parser_accept(parser, TOKEN_FOR))
    parser_push(parser, parse_loop(parser, LS_PY_NODE_FOR, mark));
  else if (parser_accept(parser, TOKEN_WHILE))
    parser_push(parser, parse_loop(parser, LS_PY_NODE_WHILE, mark));
  else if (parser_accept(parser, TOKEN_WITH))
    parser_push(parser, parse_with(parser, mark));
  else if (parser_accept(parser, TOKEN_TRY))
    parser_push(parser, parse_try(parser, mark));
  else if (parser_at(parser, TOKEN_DEF) || parser_at(parser, TOKEN_CLASS) ||
           parser_at_op(parser, LS_PY_MATMUL))
    parser_push(parser, parse_definition(parser));
  else
    parse_line(parser);
}

static void check_line_lengths(LsPy *py, LsSpan span) {
  const guint32 limit = MAX_LINE_MEGABYTES << 20;
  const char *text = span.source->text;
  for (guint32 start = span.start; start + limit < span.end;) {
    const char *line_break = memchr(text + start, '\n', limit + 1);
    if (!line_break) {
      py->here = (LsSpan){span.source, start, start};
      ls_py_fail(py, "input/too-large", "this line is longer than the limit of %d MB",
                 MAX_LINE_MEGABYTES);
    }
    start = line_break + 1 - text;
  }
}

static const LsPyNode *parse_span(LsPy *py, LsSpan span, gboolean may_be_indented) {
  check_line_lengths(py, span);
  LsPyParser parser = {0};
  ls_py_lexer_start(&parser.lexer, py, span, FALSE);
  gboolean is_indented = may_be_indented && parser_accept(&parser, TOKEN_INDENT);
  LsPyMark mark = parser_mark(&parser);
  while (!parser_at(&parser, TOKEN_END) && !(is_indented && parser_at(&parser, TOKEN_DEDENT)))
    parse_statement(&parser);
  return ls_py_parser_finish(&parser, LS_PY_NODE_SUITE, mark);
}

const LsPyNode *ls_py_parse(LsPy *py, const LsSource *source) {
  return parse_span(py, ls_source_whole(source), FALSE);
}

const LsPyNode *ls_py_parse_lines(LsPy *py, LsSpan lines) {
  return parse_span(py, lines, TRUE);
}
