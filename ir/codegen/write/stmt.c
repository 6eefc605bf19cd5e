/* The statements that C and CUDA spell alike. */
#include "ir/arith/simplify.h"
#include "ir/codegen/lower/pass.h"
#include "ir/codegen/lower/uses.h"
#include "ir/codegen/signature.h"
#include "ir/codegen/write/expr.h"
#include "ir/codegen/write/names.h"
#include "ir/core/fold.h"
#include "ir/core/walk.h"
#include "ir/exec/arguments.h"

static void write_under(LsWriter *writer, LsKnown known, const LsStmt *stmt) {
  LsKnown outer = writer->known;
  writer->known = known;
  ls_write_stmt(writer, stmt);
  writer->known = outer;
}

void ls_write_loop(LsWriter *writer, const LsStmt *loop, const char *pragma) {
  LsArena *arena = writer->arena;
  LsRange range = loop->loop.range;
  const LsExpr *end = ls_simplify(writer->known, ls_range_end(arena, range));
  const char *first = ls_c_expr(writer, range.min);
  const char *limit = ls_c_operand(arena, ls_c_fragment(writer, end), LS_BINDS_SUM);
  const char *type = ls_c_type(writer, loop->loop.var->type);
  int n_symbols = writer->symbols.len;

  /* The IR works out a loop's bounds once, and the body may change what they read. */
  if (ls_expr_has_load(end)) {
    const char *name = ls_write_declare_var(writer, ls_var(arena, "end", end->type));
    ls_write_line(writer, loop->id, "const %s %s = %s;", type, name, limit);
    limit = name;
    n_symbols++;
  }
  const char *name = ls_write_declare_var(writer, loop->loop.var);
  if (pragma)
    ls_write_line(writer, loop->id, "#pragma %s", pragma);
  ls_write_open(writer, loop->id, "for (%s %s = %s; %s < %s; %s++)", type, name, first, name, limit,
                name);
  write_under(writer, ls_known_inside(writer->known, loop), loop->body);
  ls_write_close(writer, loop->id);
  writer->symbols.len = n_symbols;
}

static void write_branch(LsWriter *writer, const LsStmt *branch) {
  const LsExpr *condition = branch->branch.condition;
  ls_write_open(writer, branch->id, "if (%s)", ls_c_expr(writer, condition));
  write_under(writer, ls_known_that(writer->known, condition), branch->body);
  if (branch->branch.otherwise) {
    ls_write_else(writer, branch->id);
    ls_write_stmt(writer, branch->branch.otherwise);
  }
  ls_write_close(writer, branch->id);
}

static gboolean accumulates(const LsStmt *store) {
  const LsExpr *value = store->store.value;
  return value->kind == LS_EXPR_ADD && value->type.bits >= 32 && value->a->kind == LS_EXPR_LOAD &&
         value->a->buffer == store->store.buffer &&
         ls_exprs_equal(value->a->args, store->store.indices);
}

static void write_store(LsWriter *writer, const LsStmt *store) {
  const LsExpr *value = store->store.value;
  if (value->type.lanes > 1) {
    ls_write_line(writer, store->id, "%s;", ls_c_vector_store(writer, store));
    return;
  }
  const char *target = ls_c_element(writer, store->store.buffer, store->store.indices.items[0]);
  if (accumulates(store))
    ls_write_line(writer, store->id, "%s += %s;", target, ls_c_expr(writer, value->b));
  else
    ls_write_line(writer, store->id, "%s = %s;", target,
                  ls_c_expr(writer, ls_cast(writer->arena, store->store.buffer->type, value)));
}

static void write_let(LsWriter *writer, const LsStmt *let) {
  const char *value = ls_c_expr(writer, let->let.value);
  const char *type = ls_c_type(writer, let->let.var->type);
  ls_write_line(writer, let->id, "const %s %s = %s;", type,
                ls_write_declare_var(writer, let->let.var), value);
  ls_write_stmt(writer, let->body);
}

const char *ls_write_stop(LsWriter *writer) {
  return ls_write_define(writer, "stop",
                         "static void stop(const char *why) {\n"
                         "  fprintf(stderr, \"%s\\n\", why);\n"
                         "  abort();\n"
                         "}");
}

static void write_assertion(LsWriter *writer, const LsStmt *stmt) {
  LsArena *arena = writer->arena;
  const LsExpr *message = stmt->assertion.message;
  const char *why = message && message->kind == LS_EXPR_STRING ? message->name : "assertion failed";
  ls_write_open(writer, stmt->id, "if (%s)",
                ls_c_expr(writer, ls_not(arena, stmt->assertion.condition)));
  ls_write_line(writer, stmt->id, "%s(%s);", ls_write_stop(writer), ls_c_string(arena, why));
  ls_write_close(writer, stmt->id);
}

static void write_evaluation(LsWriter *writer, const LsStmt *stmt) {
  if (!ls_expr_is_call(stmt->value, "assume"))
    ls_write_line(writer, stmt->id, "(void)(%s);", ls_c_expr(writer, stmt->value));
}

void ls_write_stmt(LsWriter *writer, const LsStmt *stmt) {
  writer->stmt = stmt;
  if (writer->error || writer->write_special(writer, stmt))
    return;
  switch (stmt->kind) {
  case LS_STMT_SEQ:
    LS_EACH (member, stmt->stmts)
      ls_write_stmt(writer, member);
    break;
  case LS_STMT_LOOP:
    ls_write_loop(writer, stmt, NULL);
    break;
  case LS_STMT_STORE:
    write_store(writer, stmt);
    break;
  case LS_STMT_IF:
    write_branch(writer, stmt);
    break;
  case LS_STMT_LET:
    write_let(writer, stmt);
    break;
  case LS_STMT_EVALUATE:
    write_evaluation(writer, stmt);
    break;
  case LS_STMT_WHILE:
    ls_write_open(writer, stmt->id, "while (%s)", ls_c_expr(writer, stmt->value));
    ls_write_stmt(writer, stmt->body);
    ls_write_close(writer, stmt->id);
    break;
  case LS_STMT_ASSERT:
    write_assertion(writer, stmt);
    break;
  case LS_STMT_BLOCK:
  case LS_STMT_DECLARE:
  case LS_STMT_ATTR:
    ls_write_stmt(writer, stmt->body);
    break;
  case LS_STMT_OPAQUE:
    ls_write_fail(writer, "codegen/unsupported",
                  "`%s` has no known meaning, so it cannot be generated", stmt->text);
    break;
  case LS_STMT_ALLOCATE:
    g_assert_not_reached();
  }
}

gboolean ls_func_is_noalias(const LsFunc *func) {
  LS_EACH (attr, func->attrs)
    if (g_str_has_suffix(attr.key, ".noalias") && ls_expr_is_int(attr.value, 1))
      return TRUE;
  return FALSE;
}

const char *ls_write_parameter(LsWriter *writer, LsSymbol symbol, gboolean is_const,
                               gboolean is_restrict) {
  const char *type = ls_c_type(writer, symbol.type);
  if (!symbol.is_pointer)
    return ls_format(writer->arena, "%s %s", type, symbol.name);
  const char *promise = writer->target == LS_TARGET_CUDA ? "__restrict__ " : "restrict ";
  return ls_format(writer->arena, "%s%s *%s%s", is_const ? "const " : "", type,
                   is_restrict ? promise : "", symbol.name);
}

void ls_write_function_head(LsWriter *writer, const LsFunc *func, const char *head) {
  LsArena *arena = writer->arena;
  writer->stmt = func->root;
  writer->known = ls_known_sizes(arena, func);
  writer->symbols.len = 0;
  LsParams params = ls_c_signature(arena, func);
  LsStrings declarations = {0};
  LS_EACH (param, params) {
    if (param.buffer)
      ls_write_declare_buffer(writer, param.buffer);
    else
      ls_write_declare_var(writer, param.var);
    gboolean is_const = param.buffer && !ls_func_writes(arena, func, param.buffer);
    ls_list_push(arena, &declarations,
                 ls_write_parameter(writer, ls_list_last(writer->symbols), is_const,
                                    ls_func_is_noalias(func)));
  }
  ls_write_line(writer, 0, "%s", "");
  ls_write_open(writer, func->root->id, "%s(%s)", head,
                params.len > 0 ? ls_strings_join(arena, declarations, ", ") : "void");
}
