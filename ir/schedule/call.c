#include "ir/schedule/call.h"

#include "ir/core/rewrite.h"
#include "ir/schedule/facts.h"

LsArg *ls_arg(LsCall *call, const char *name) {
  for (int i = 0; i < call->outcome.args.len; i++)
    if (g_str_equal(call->primitive->params[i].name, name))
      return &call->outcome.args.items[i];
  g_error("%s has no parameter %s", call->primitive->name, name);
}

gint64 ls_arg_int(LsCall *call, const char *name) {
  return ls_arg(call, name)->integer;
}

const char *ls_arg_string(LsCall *call, const char *name) {
  const LsArg *arg = ls_arg(call, name);
  return arg->kind == LS_ARG_STRING ? arg->string : NULL;
}

LsSite ls_call_site(LsCall *call, LsId id) {
  return ls_site_in_module(call->arena, call->program.module, id);
}

LsSite ls_arg_site(LsCall *call, const char *name) {
  const LsArg *arg = ls_arg(call, name);
  return arg->kind == LS_ARG_NONE ? (LsSite){0} : ls_call_site(call, arg->id);
}

LsStmts ls_arg_stmts(LsCall *call, const char *name) {
  const LsArg *arg = ls_arg(call, name);
  LsStmts stmts = {0};
  if (arg->kind == LS_ARG_LIST)
    LS_EACH (item, arg->list)
      ls_list_push(call->arena, &stmts, ls_program_find(&call->program, item.id, NULL));
  return stmts;
}

const LsIndexMap *ls_arg_index_map(LsCall *call, const char *name, int n_vars, LsType type) {
  LsArg *arg = ls_arg(call, name);
  if (arg->kind == LS_ARG_FUNCTION) {
    const LsIndexMap *map = arg->function->apply(arg->function, n_vars, type, &call->outcome.diag);
    if (!map)
      return NULL;
    *arg = (LsArg){.kind = LS_ARG_INDEX_MAP, .index_map = map};
  }
  if (arg->index_map->vars.len == n_vars)
    return arg->index_map;
  ls_refuse(call, "schedule/index-map-rank", NULL, "The number of parameters does not match",
            "`%s` takes %d indices, but here it is given %d", name, arg->index_map->vars.len,
            n_vars);
  return NULL;
}

void ls_call_title(LsCall *call, const char *format, ...) {
  va_list args;
  va_start(args, format);
  call->outcome.title = ls_vformat(call->arena, format, args);
  va_end(args);
}

void ls_call_set_func(LsCall *call, const LsFunc *func) {
  call->program.module = ls_module_with_func(call->arena, call->program.module, func);
}

void ls_call_replace(LsCall *call, LsSite site, const LsStmt *replacement) {
  const LsFunc *func = ls_module_find(call->program.module, site.func->name);
  const LsStmt *root = ls_stmt_replace(call->arena, func->root, site.stmt->id, replacement);
  ls_call_set_func(call, ls_func_with_root(call->arena, func, root));
}

void ls_call_link(LsCall *call, LsId from, LsId to) {
  ls_list_push(call->arena, &call->outcome.links, (LsLink){from, to});
}

void ls_call_trust_block(LsCall *call, const LsStmt *block) {
  gboolean affine = ls_binding_is_affine(call->arena, ls_call_site(call, block->id), NULL);
  ls_facts_set(call->arena, &call->program, (LsBlockFacts){block->id, affine, TRUE, TRUE});
}

LsArg ls_arg_of_stmt(const LsStmt *stmt) {
  return (LsArg){.kind = stmt->kind == LS_STMT_LOOP ? LS_ARG_LOOP : LS_ARG_BLOCK, .id = stmt->id};
}

LsArg ls_arg_of_stmts(LsArena *arena, LsStmts stmts) {
  LsArg arg = {.kind = LS_ARG_LIST};
  arg.list = (LsArgs){0};
  LS_EACH (stmt, stmts)
    ls_list_push(arena, &arg.list, ls_arg_of_stmt(stmt));
  return arg;
}

gboolean ls_refuse(LsCall *call, const char *code, const LsStmt *culprit, const char *tvm_says,
                   const char *format, ...) {
  va_list args;
  va_start(args, format);
  LsDiag *diag = ls_diag_newv(call->arena, code, call->span, format, args);
  va_end(args);
  diag->tvm_says = tvm_says;
  if (culprit)
    ls_diag_label(call->arena, diag, culprit->id, "%s", diag->message);
  call->outcome.diag = diag;
  return FALSE;
}

gboolean ls_refusal_note(LsCall *call, const char *format, ...) {
  va_list args;
  va_start(args, format);
  ls_diag_note(call->arena, call->outcome.diag, "%s", ls_vformat(call->arena, format, args));
  va_end(args);
  return FALSE;
}

gboolean ls_refusal_label(LsCall *call, LsId node, const char *format, ...) {
  va_list args;
  va_start(args, format);
  LsLabel label = {node, ls_vformat(call->arena, format, args)};
  va_end(args);
  LsDiag *diag = call->outcome.diag;
  if (diag->labels.len > 0 && diag->labels.items[0].node == node)
    diag->labels.items[0] = label;
  else
    ls_list_push(call->arena, &diag->labels, label);
  return FALSE;
}

LsDiag *ls_call_warn(LsCall *call, const char *code, const char *format, ...) {
  va_list args;
  va_start(args, format);
  LsDiag *warning = ls_diag_newv(call->arena, code, call->span, format, args);
  va_end(args);
  warning->severity = LS_SEVERITY_WARNING;
  ls_list_push(call->arena, &call->outcome.warnings, warning);
  return warning;
}

const char *ls_quoted_names(LsArena *arena, LsStmts stmts) {
  LsStrings names = {0};
  LS_EACH (stmt, stmts)
    ls_list_push(arena, &names, ls_format(arena, "`%s`", ls_stmt_name(stmt)));
  return ls_strings_enumerate(arena, names);
}

const char *ls_plain_names(LsArena *arena, LsStmts stmts) {
  LsStrings names = {0};
  LS_EACH (stmt, stmts)
    ls_list_push(arena, &names, ls_stmt_name(stmt));
  return ls_strings_join(arena, names, ", ");
}
