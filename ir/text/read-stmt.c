/* Reading the statements of a TVMScript function. */
#include "ir/arith/access.h"
#include "ir/core/fold.h"
#include "ir/text/reader.h"

static LsSpan span_of(const LsReader *reader, const LsPyNode *node) {
  return ls_py_span(reader->open->scope, node);
}

static LsPyValue evaluate(LsReader *reader, const LsPyNode *node, const LsPyNode *target) {
  LsPyValue value = ls_py_eval_for(reader->py, reader->open->scope, node, target);
  ls_py_set_here(reader->py, span_of(reader, node));
  return value;
}

static void deepen(LsReader *reader, int levels) {
  reader->open->depth += levels;
  if (reader->open->depth > LS_MAX_STMT_DEPTH)
    ls_py_fail(reader->py, "input/too-large", "statements nest deeper than the limit of %d",
               LS_MAX_STMT_DEPTH);
}

static gboolean lacks_body(const LsStmt *stmt) {
  return !stmt->body && (stmt->kind == LS_STMT_LOOP || stmt->kind == LS_STMT_LET ||
                         stmt->kind == LS_STMT_ALLOCATE || stmt->kind == LS_STMT_DECLARE ||
                         stmt->kind == LS_STMT_ATTR);
}

static void push(LsReader *reader, const LsStmt *stmt) {
  ls_list_push(reader->scratch, &reader->open->stmts, stmt);
}

void ls_reader_emit(LsReader *reader, LsStmt fields) {
  if (lacks_body(&fields))
    deepen(reader, 1);
  push(reader, ls_stmt_new(lacks_body(&fields) ? reader->scratch : reader->arena, fields));
}

/* Takes the statements from @first on off the stack, and gives each that lacks a body the rest. */
static const LsStmt *close_statements(LsReader *reader, int first) {
  LsStmts *stmts = &reader->open->stmts;
  for (int i = stmts->len - 1; i >= first; i--) {
    if (!lacks_body(stmts->items[i]))
      continue;
    const LsStmt *rest = ls_seq(reader->arena, ls_list_slice(*stmts, i + 1, stmts->len));
    stmts->items[i] = ls_stmt_with_body(reader->arena, stmts->items[i], rest);
    stmts->len = i + 1;
  }
  const LsStmt *body = ls_seq(reader->arena, ls_list_slice(*stmts, first, stmts->len));
  stmts->len = first;
  return body;
}

static void bind_name(LsReader *reader, const LsPyStr *name, LsPyValue value) {
  LsOpenFunc *open = reader->open;
  LsPyValue before = ls_py_dict_set_name(reader->py, &open->scope->names, name, value);
  ls_list_push(reader->scratch, &open->shadows, (LsShadow){open->scope, name, before});
}

static gboolean is_pattern(const LsPyNode *target) {
  return target->kind == LS_PY_NODE_TUPLE || target->kind == LS_PY_NODE_LIST;
}

/* Binds names to values as they are. */
static void bind_target(LsReader *reader, const LsPyNode *target, LsPyValue value) {
  if (target->kind == LS_PY_NODE_NAME) {
    bind_name(reader, target->name, value);
  } else if (target->kind == LS_PY_NODE_STARRED) {
    bind_target(reader, target->child[0], value);
  } else if (is_pattern(target)) {
    ls_py_set_here(reader->py, span_of(reader, target));
    LsPyValues parts = ls_py_unpack(reader->py, target, value);
    for (int i = 0; i < parts.len; i++)
      bind_target(reader, target->child[i], parts.items[i]);
  } else {
    ls_refuse_ir(reader->py, "this can only be bound to a name");
  }
}

const LsStmt *ls_read_suite(LsReader *reader, const LsPyNode *suite, const LsPyNode *target,
                            LsPyValue bound) {
  LsOpenFunc *open = reader->open;
  int first = open->stmts.len, n_shadows = open->shadows.len, n_buffers = open->buffers.len,
      depth = open->depth;
  if (target)
    bind_target(reader, target, bound);
  ls_read_statements(reader, suite);
  while (open->shadows.len > n_shadows) {
    LsShadow shadow = open->shadows.items[--open->shadows.len];
    ls_py_dict_set_name(reader->py, &shadow.scope->names, shadow.name, shadow.before);
  }
  /* The end of a block needs to see what the block declared. */
  if (open->block->suite != suite)
    open->buffers.len = n_buffers;
  open->depth = depth;
  return close_statements(reader, first);
}

static const LsStmt *read_nested(LsReader *reader, const LsPyNode *suite, int levels,
                                 const LsPyNode *target, LsPyValue bound) {
  deepen(reader, levels);
  const LsStmt *body = ls_read_suite(reader, suite, target, bound);
  reader->open->depth -= levels;
  return body;
}

static gboolean is_named_root(const LsReader *reader, const LsBlock *block) {
  return reader->open->depth == 0 && block->axes.len == 0 && g_str_equal(block->name, "root");
}

/* In TVM 0.7, a block whose axes nothing binds stands for its own loop nest as well. */
static const LsStmt *with_implied_loops(LsReader *reader, LsStmt block) {
  LsArena *arena = reader->arena;
  LsAxes implied = {0};
  for (int i = 0; i < block.block.axes.len; i++) {
    LsAxis *axis = &block.block.axes.items[i];
    if (axis->binding)
      continue;
    axis->binding = ls_var(arena, ls_format(arena, "i%d", i), axis->var->type);
    ls_list_push(reader->scratch, &implied, *axis);
  }
  const LsStmt *stmt = ls_stmt_new(arena, block);
  for (int i = implied.len - 1; i >= 0; i--)
    stmt = ls_serial_loop(arena, implied.items[i].binding, implied.items[i].range, stmt);
  return stmt;
}

static void read_block(LsReader *reader, LsStmt fields, const LsPyNode *suite,
                       const LsPyNode *target, LsPyValue bound) {
  LsOpenFunc *open = reader->open;
  LsOpenBlock *outer = open->block;
  LsOpenBlock block = {.block = fields.block, .suite = suite};
  int n_buffers = open->buffers.len;
  open->block = &block;
  fields.body = read_nested(reader, suite, 1 + fields.block.axes.len, target, bound);
  open->block = outer;
  fields.block = block.block;
  if ((!block.has_reads || !block.has_writes) && !is_named_root(reader, &block.block)) {
    LsAccess access = ls_infer_access(reader->arena, &fields, open->buffers);
    fields.block.reads = block.has_reads ? block.block.reads : access.reads;
    fields.block.writes = block.has_writes ? block.block.writes : access.writes;
  }
  open->buffers.len = n_buffers;
  push(reader, with_implied_loops(reader, fields));
}

static void read_init(LsReader *reader, const LsPyNode *suite) {
  LsOpenFunc *open = reader->open;
  if (open->block == open->root || open->block->block.init)
    ls_refuse_ir(reader->py, "`T.init` can stand once in a block, and nowhere else");
  const LsStmt *init = read_nested(reader, suite, 1, NULL, LS_PY_ABSENT);
  open->block->block.init = init;
}

static void note_iterators(LsReader *reader, const LsHeader *header) {
  for (int i = 0; i < header->stmts.len; i++) {
    const LsStmt *stmt = &header->stmts.items[i];
    if (stmt->kind == LS_STMT_LOOP)
      ls_list_push(reader->scratch, &reader->open->iterators,
                   (LsIterator){stmt->loop.var, stmt->loop.range});
  }
}

static void read_under_header(LsReader *reader, const LsHeader *header, const LsPyNode *node,
                              const LsPyNode *target) {
  int n_iterators = reader->open->iterators.len;
  note_iterators(reader, header);
  if (header->is_init) {
    read_init(reader, node->child[1]);
  } else if (header->stmts.len > 0 && header->stmts.items[0].kind == LS_STMT_BLOCK) {
    LsStmt fields = header->stmts.items[0];
    fields.span = span_of(reader, node);
    read_block(reader, fields, node->child[1], target, header->bound);
  } else {
    const LsStmt *body =
        read_nested(reader, node->child[1], header->stmts.len, target, header->bound);
    for (int i = header->stmts.len - 1; i >= 0; i--) {
      LsStmt fields = header->stmts.items[i];
      fields.span = span_of(reader, node);
      fields.body = body;
      body = ls_stmt_new(reader->arena, fields);
    }
    push(reader, body);
  }
  reader->open->iterators.len = n_iterators;
}

static gboolean is_loop_header(const LsHeader *header) {
  return header->stmts.len > 0 && header->stmts.items[0].kind == LS_STMT_LOOP &&
         !header->stmts.items[0].loop.launched;
}

/* A header can serve once, as its variables can be defined only once. */
static const LsHeader *take_header(LsReader *reader, LsPyValue value) {
  LsHeader *header = value.object;
  if (header->is_taken)
    ls_refuse_ir(reader->py, "this scope has been used already");
  header->is_taken = TRUE;
  return header;
}

static void refuse_loop_else(LsReader *reader, const LsPyNode *node) {
  if ((node->kind == LS_PY_NODE_FOR || node->kind == LS_PY_NODE_WHILE) && node->child[2])
    ls_refuse_ir(reader->py, "a loop of TVMScript has no `else`");
}

/* A `for` or a `with`. */
static void read_scope(LsReader *reader, const LsPyNode *node) {
  gboolean is_for = node->kind == LS_PY_NODE_FOR;
  const LsPyNode *target = node->child[is_for ? 3 : 2];
  reader->open->loop_call = is_for ? node->child[0] : NULL;
  LsPyValue value = evaluate(reader, node->child[0], target);
  refuse_loop_else(reader, node);
  if (value.type != &ls_header_type || is_loop_header(value.pointer) != is_for) {
    if (ls_py_is_opaque(value))
      ls_py_expected(reader->py, "a scope", value);
    ls_refuse_ir(reader->py,
                 is_for
                     ? "a loop runs over `range`, `T.grid`, `T.serial` or the like, not over this"
                     : "`with` takes `T.block`, `T.init` or another scope, not this");
  }
  read_under_header(reader, take_header(reader, value), node, target);
}

/* A scope without `with` governs the rest of its suite. */
static LsPyValue open_flat(LsReader *reader, LsPyValue value, LsSpan span) {
  const LsHeader *header = take_header(reader, value);
  if (header->is_init || is_loop_header(header) ||
      (header->stmts.len > 0 && header->stmts.items[0].kind == LS_STMT_BLOCK))
    ls_refuse_ir(reader->py, "this needs a body, under `%s`",
                 is_loop_header(header) ? "for" : "with");
  note_iterators(reader, header);
  LS_EACH (fields, header->stmts) {
    fields.span = span;
    ls_reader_emit(reader, fields);
  }
  return header->bound;
}

void ls_read_store(LsReader *reader, LsPyValue buffer, LsPyValue key, LsPyValue value,
                   LsSpan span) {
  LsPy *py = reader->py;
  if (buffer.type == &ls_expr_value_type)
    buffer = ls_buffer_at(py, buffer);
  if (buffer.type != &ls_buffer_value_type)
    ls_py_expected(py, "a buffer", buffer);
  const LsBuffer *target = buffer.pointer;
  LsExprs indices = ls_to_access(py, target, key);
  int lanes = target->type.lanes * (indices.len > 0 ? ls_list_last(indices)->type.lanes : 1);
  LsType type = ls_type_with_lanes(target->type, lanes);
  gboolean is_float = value.type == &ls_py_float_type;
  const LsExpr *e = is_float ? ls_to_expr_as(py, value, type) : ls_to_expr(py, value);
  if (e->kind == LS_EXPR_STRING || (e->type.lanes != lanes && e->type.lanes > 1))
    ls_refuse_ir(py, "`%s` takes %s here, not %s", target->name,
                 ls_type_name(reader->scratch, type), ls_type_name(reader->scratch, e->type));
  ls_reader_emit(reader, (LsStmt){.kind = LS_STMT_STORE,
                                  .span = span,
                                  .store = {target, indices, ls_retyped(reader->arena, e, type)}});
}

static void bind_let(LsReader *reader, const LsPyStr *name, const LsExpr *value, LsSpan span) {
  const LsVar *var = ls_var(reader->arena, ls_py_lasting(reader->py, name), value->type);
  ls_reader_emit(reader, (LsStmt){.kind = LS_STMT_LET, .span = span, .let = {var, value}});
  bind_name(reader, name, ls_expr_value(reader->py, var));
}

static LsPyValue scalar_operand(LsPy *py, LsPyValue self) {
  return ls_py_item(py, ls_buffer_value(self.pointer), ls_py_int(0));
}

static LsPyValue scalar_attribute(LsPy *py, LsPyValue self, const LsPyStr *name) {
  return ls_py_find_attribute(py, scalar_operand(py, self), name);
}

const LsPyType ls_scalar_type = {
    .name = "scalar", .attribute = scalar_attribute, .operand = scalar_operand};

LsPyValue ls_declare_scalar(LsReader *reader, const char *name, LsType type, const char *scope,
                            LsSpan span) {
  LsBuffer fields = {.name = name,
                     .type = type,
                     .shape = LS_LIST_OF(LsExprs, ls_int(reader->arena, LS_INT32, 1)),
                     .scope = scope};
  const LsBuffer *buffer = ls_buffer_new(reader->arena, fields);
  ls_reader_emit(reader, (LsStmt){.kind = LS_STMT_ALLOCATE, .span = span, .buffer = buffer});
  return ls_py_object(&ls_scalar_type, buffer);
}

/* Up to TVM 0.24 an assignment makes a new variable. In TIRx it changes the old one. */
static void assign_variable(LsReader *reader, const LsPyStr *name, const LsExpr *value,
                            LsSpan span) {
  LsPyValue scalar = ls_py_lookup(reader->py, reader->open->scope, name);
  if (scalar.type != &ls_scalar_type &&
      !ls_py_dict_get_name(&reader->open->reassigned, name).integer) {
    bind_let(reader, name, value, span);
    return;
  }
  if (scalar.type != &ls_scalar_type) {
    scalar = ls_declare_scalar(reader, ls_py_lasting(reader->py, name), value->type, "local", span);
    bind_name(reader, name, scalar);
  }
  ls_read_store(reader, ls_buffer_value(scalar.pointer), ls_py_int(0),
                ls_expr_value(reader->py, value), span);
}

/* An expression is bound by a let, unless it is a variable that a call has just made. */
static gboolean needs_let(LsPyValue value, LsId first_new) {
  if (value.type != &ls_expr_value_type)
    return ls_py_is_int(value) || value.type == &ls_py_float_type || value.type == &ls_scalar_type;
  const LsExpr *e = value.pointer;
  return e->kind != LS_EXPR_VAR || e->id < first_new;
}

static void assign(LsReader *reader, const LsPyNode *target, LsPyValue value, LsSpan span,
                   LsId first_new) {
  if (value.type == &ls_header_type) {
    bind_target(reader, target, open_flat(reader, value, span));
  } else if (value.type == &ls_meta_value_type) {
    bind_target(reader, target, *(const LsPyValue *)value.pointer);
  } else if (target->kind == LS_PY_NODE_SUBSCRIPT) {
    LsPyValue buffer = evaluate(reader, target->child[0], NULL);
    LsPyValue key = evaluate(reader, target->child[1], NULL);
    ls_py_set_here(reader->py, span);
    ls_read_store(reader, buffer, key, value, span);
  } else if (is_pattern(target)) {
    ls_py_set_here(reader->py, span_of(reader, target));
    LsPyValues parts = ls_py_unpack(reader->py, target, value);
    for (int i = 0; i < parts.len; i++)
      assign(reader, target->child[i], parts.items[i], span, first_new);
  } else if (target->kind == LS_PY_NODE_NAME && needs_let(value, first_new)) {
    assign_variable(reader, target->name, ls_to_expr(reader->py, value), span);
  } else {
    bind_target(reader, target, value);
  }
}

gboolean ls_declares_variable(const LsPyNode *statement) {
  if (statement->kind != LS_PY_NODE_ASSIGN || statement->n_children != 2 ||
      statement->child[1]->kind != LS_PY_NODE_NAME)
    return FALSE;
  const LsPyNode *call = statement->child[0];
  LsType type;
  return call->kind == LS_PY_NODE_CALL && call->n_children <= 2 &&
         (call->n_children == 1 || call->child[1]->kind == LS_PY_NODE_KEYWORD) &&
         call->child[0]->kind == LS_PY_NODE_ATTRIBUTE &&
         ls_type_parse(call->child[0]->name->text, &type);
}

static void read_assignment(LsReader *reader, const LsPyNode *node) {
  /* The variables at the top of a function were declared before its signature was read. */
  if (reader->open->suite == reader->open->root->suite && ls_declares_variable(node))
    return;
  LsId first_new = node->child[1]->kind == LS_PY_NODE_SUBSCRIPT ? 0 : ls_id_new();
  LsPyValue value = evaluate(reader, node->child[0], node->child[1]);
  LS_EACH (target, ls_py_children(node, 1))
    assign(reader, target, value, span_of(reader, node), first_new);
}

static void read_annotated(LsReader *reader, const LsPyNode *node) {
  LsPy *py = reader->py;
  const LsPyNode *target = node->child[1];
  if (target->kind != LS_PY_NODE_NAME ||
      (!node->child[0] && reader->open->dialect != LS_DIALECT_TIRX))
    ls_refuse_ir(py, "an annotated statement must give a name its value");
  LsPyValue annotation = evaluate(reader, node->child[2], NULL);
  if (!node->child[0]) {
    bind_name(reader, target->name,
              ls_declare_scalar(reader, ls_py_lasting(py, target->name),
                                ls_to_type(py, annotation, LS_INT32), "local",
                                span_of(reader, node)));
    return;
  }
  LsPyValue value = evaluate(reader, node->child[0], target);
  LsType type = LS_VOID;
  if (annotation.type == &ls_dtype_value_type)
    type = ls_to_type(py, annotation, type);
  else if (annotation.type == &ls_expr_value_type)
    type = ls_to_expr(py, annotation)->type;
  if (type.kind == LS_TYPE_VOID || value.type == &ls_header_type) {
    assign(reader, target, value, span_of(reader, node), G_MAXUINT);
    return;
  }
  const LsExpr *e =
      ls_py_is_opaque(value) ? ls_to_attribute(py, value) : ls_to_expr_as(py, value, type);
  if (!ls_type_equal(e->type, type) && !ls_type_is_guessed(e))
    ls_refuse_ir(py, "`%s` is declared %s, but its value is %s", target->name->text,
                 ls_type_name(reader->scratch, type), ls_type_name(reader->scratch, e->type));
  gboolean is_let = node->child[2]->kind == LS_PY_NODE_SUBSCRIPT;
  (is_let ? bind_let : assign_variable)(reader, target->name, ls_retyped(reader->arena, e, type),
                                        span_of(reader, node));
}

static void read_augmented(LsReader *reader, const LsPyNode *node) {
  LsPyValue old = evaluate(reader, node->child[1], NULL);
  LsPyValue more = evaluate(reader, node->child[0], NULL);
  ls_py_set_here(reader->py, span_of(reader, node));
  assign(reader, node->child[1], ls_py_binary(reader->py, node->op, old, more),
         span_of(reader, node), G_MAXUINT);
}

/* A condition that Python can decide picks its branch while the function is read. */
static void read_conditional(LsReader *reader, const LsPyNode *node) {
  LsPyValue value = ls_py_operand(reader->py, evaluate(reader, node->child[0], NULL));
  if (node->kind == LS_PY_NODE_IF && value.type != &ls_expr_value_type) {
    ls_read_statements(reader, node->child[ls_py_truth(reader->py, value) ? 1 : 2]);
    return;
  }
  refuse_loop_else(reader, node);
  const LsExpr *condition = ls_to_condition(reader->py, value);
  LsStmt stmt = {.kind = LS_STMT_WHILE, .span = span_of(reader, node), .value = condition};
  stmt.body = read_nested(reader, node->child[1], 1, NULL, LS_PY_ABSENT);
  if (node->kind == LS_PY_NODE_IF) {
    stmt.kind = LS_STMT_IF;
    stmt.branch.condition = condition;
    stmt.branch.otherwise =
        node->child[2] ? read_nested(reader, node->child[2], 1, NULL, LS_PY_ABSENT) : NULL;
  }
  ls_reader_emit(reader, stmt);
}

static void read_assert(LsReader *reader, const LsPyNode *node) {
  LsStmt stmt = {.kind = LS_STMT_ASSERT, .span = span_of(reader, node)};
  stmt.assertion.condition = ls_to_condition(reader->py, evaluate(reader, node->child[0], NULL));
  if (node->child[1])
    stmt.assertion.message = ls_to_attribute(reader->py, evaluate(reader, node->child[1], NULL));
  ls_reader_emit(reader, stmt);
}

static void emit_call(LsReader *reader, const LsPyNode *node, const char *name, LsExprs args) {
  const LsExpr *call =
      ls_call(reader->arena, args.len ? args.items[0]->type : LS_INT32, name, args);
  ls_reader_emit(reader,
                 (LsStmt){.kind = LS_STMT_EVALUATE, .span = span_of(reader, node), .value = call});
}

static void read_return(LsReader *reader, const LsPyNode *node) {
  LsPyValue value = node->child[0] ? evaluate(reader, node->child[0], NULL) : LS_PY_NONE;
  if (reader->open->macro_depth > 0)
    reader->open->macro_result = value;
  else
    emit_call(
        reader, node, "ret",
        LS_LIST_OF(LsExprs, ls_to_expr(reader->py, ls_py_given(value) ? value : ls_py_int(0))));
}

static void read_expression(LsReader *reader, const LsPyNode *node) {
  LsPyValue value = evaluate(reader, node, NULL);
  if (value.type == &ls_header_type)
    open_flat(reader, value, span_of(reader, node));
  else if (value.type == &ls_expr_value_type || ls_py_is_opaque(value) || ls_py_is_int(value))
    ls_reader_emit(reader, (LsStmt){.kind = LS_STMT_EVALUATE,
                                    .span = span_of(reader, node),
                                    .value = ls_to_attribute(reader->py, value)});
}

static void read_statement(LsReader *reader, const LsPyNode *node) {
  switch (node->kind) {
  case LS_PY_NODE_FOR:
  case LS_PY_NODE_WITH:
    read_scope(reader, node);
    break;
  case LS_PY_NODE_ASSIGN:
    read_assignment(reader, node);
    break;
  case LS_PY_NODE_ANNOTATED:
    read_annotated(reader, node);
    break;
  case LS_PY_NODE_AUGMENTED:
    read_augmented(reader, node);
    break;
  case LS_PY_NODE_IF:
  case LS_PY_NODE_WHILE:
    read_conditional(reader, node);
    break;
  case LS_PY_NODE_ASSERT:
    read_assert(reader, node);
    break;
  case LS_PY_NODE_RETURN:
    read_return(reader, node);
    break;
  case LS_PY_NODE_BREAK:
  case LS_PY_NODE_CONTINUE:
    emit_call(reader, node, node->kind == LS_PY_NODE_BREAK ? "break_loop" : "continue_loop",
              (LsExprs){0});
    break;
  case LS_PY_NODE_PASS:
  case LS_PY_NODE_DEF:
  case LS_PY_NODE_IMPORT:
  case LS_PY_NODE_IMPORT_FROM:
  case LS_PY_NODE_GLOBAL:
  case LS_PY_NODE_NONLOCAL:
    ls_py_execute(reader->py, reader->open->scope, node);
    break;
  default:
    if (node->kind >= LS_PY_NODE_SUITE)
      ls_refuse_ir(reader->py, "TVMScript has no such statement");
    read_expression(reader, node);
  }
}

/* Names that an unread statement binds stand for whatever later statements need of them. */
static void bind_unknown(LsReader *reader, const LsPyNode *target, gboolean is_index) {
  if (!target)
    return;
  if (is_pattern(target)) {
    LS_EACH (part, ls_py_children(target, 0))
      bind_unknown(reader, part, is_index);
  } else if (target->kind == LS_PY_NODE_NAME && is_index) {
    const LsVar *var = ls_var(reader->arena, ls_py_lasting(reader->py, target->name), LS_INT32);
    bind_name(reader, target->name, ls_expr_value(reader->py, var));
  } else if (target->kind == LS_PY_NODE_NAME) {
    bind_name(reader, target->name, ls_py_opaque(reader->py, span_of(reader, target)));
  }
}

static void keep_as_text(LsReader *reader, const LsPyNode *node) {
  LsStmt stmt = {.kind = LS_STMT_OPAQUE, .span = span_of(reader, node)};
  stmt.text = g_strdelimit((char *)ls_span_text(reader->arena, stmt.span), "\r\n", ' ');
  if (node->kind >= LS_PY_NODE_ASSIGN && node->kind <= LS_PY_NODE_ANNOTATED)
    bind_unknown(reader, node->child[1], FALSE);
  else if (node->kind == LS_PY_NODE_FOR || node->kind == LS_PY_NODE_WITH)
    bind_unknown(reader, node->child[node->n_children - 1], node->kind == LS_PY_NODE_FOR);
  gboolean heads_suite = node->kind >= LS_PY_NODE_IF && node->kind <= LS_PY_NODE_WITH;
  if (heads_suite)
    stmt.body = read_nested(reader, node->child[1], 1, NULL, LS_PY_ABSENT);
  ls_reader_emit(reader, stmt);
  if (heads_suite && node->kind != LS_PY_NODE_WITH && node->child[2]) {
    stmt.text = "else:";
    stmt.body = read_nested(reader, node->child[2], 1, NULL, LS_PY_ABSENT);
    ls_reader_emit(reader, stmt);
  }
}

static void try_statement(LsPy *py, void *node) {
  read_statement(ls_reader(py), node);
}

/* One fault tends to bring others, so a function gets a warning only for its first. */
static void read_tolerantly(LsReader *reader, const LsPyNode *node) {
  LsOpenFunc *open = reader->open;
  LsOpenBlock *block = open->block;
  int n_stmts = open->stmts.len, n_iterators = open->iterators.len, depth = open->depth;
  const LsPyError *error = ls_py_try(reader->py, try_statement, (void *)node);
  if (!error)
    return;
  if (!ls_fault_is_tolerable(error->diag))
    ls_py_rethrow(reader->py, error);
  open->block = block;
  open->stmts.len = n_stmts;
  open->iterators.len = n_iterators;
  open->depth = depth;
  if (reader->warnings->len == 0)
    ls_list_push(
        reader->arena, reader->warnings,
        ls_kept_as_text(reader->arena, error->diag,
                        ls_format(reader->scratch, "a statement of `%s`", open->func.name)));
  keep_as_text(reader, node);
}

void ls_read_statements(LsReader *reader, const LsPyNode *suite) {
  ls_py_check_stack(reader->py);
  LS_EACH (statement, ls_py_children(suite, 0)) {
    if (reader->open->macro_result.type)
      break;
    reader->open->suite = suite;
    ls_py_set_here(reader->py, span_of(reader, statement));
    ls_py_spend(reader->py, 1);
    (reader->warnings ? read_tolerantly : read_statement)(reader, statement);
  }
}
