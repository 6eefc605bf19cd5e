#include "ir/core/module.h"

#include "ir/core/walk.h"

const LsFunc *ls_func_new(LsArena *arena, LsFunc fields) {
  g_assert(fields.root->kind == LS_STMT_BLOCK);
  fields.params = ls_list_copy(arena, fields.params);
  fields.attrs = ls_list_copy(arena, fields.attrs);
  return ls_arena_copy(arena, &fields, sizeof fields);
}

const LsModule *ls_module_new(LsArena *arena, LsModule fields) {
  fields.funcs = ls_list_copy(arena, fields.funcs);
  fields.attrs = ls_list_copy(arena, fields.attrs);
  return ls_arena_copy(arena, &fields, sizeof fields);
}

const LsFunc *ls_func_with_root(LsArena *arena, const LsFunc *func, const LsStmt *root) {
  if (func->root == root)
    return func;
  LsFunc fields = *func;
  fields.root = root;
  return ls_func_new(arena, fields);
}

gboolean ls_func_has_param(const LsFunc *func, const LsBuffer *buffer) {
  LS_EACH (param, func->params)
    if (param.buffer == buffer)
      return TRUE;
  return FALSE;
}

const LsFunc *ls_module_find(const LsModule *module, const char *name) {
  LS_EACH (func, module->funcs)
    if (g_str_equal(func->name, name))
      return func;
  return NULL;
}

const LsStmt *ls_module_find_stmt(const LsModule *module, LsId id, const LsFunc **func) {
  LS_EACH (candidate, module->funcs) {
    const LsStmt *stmt = ls_stmt_find(candidate->root, id);
    if (stmt && func)
      *func = candidate;
    if (stmt)
      return stmt;
  }
  return NULL;
}

const LsFunc *ls_module_entry(const LsModule *module) {
  return module->funcs.len == 1 ? module->funcs.items[0] : ls_module_find(module, "main");
}

const LsModule *ls_module_with_func(LsArena *arena, const LsModule *module, const LsFunc *func) {
  const LsFunc *old = ls_module_find(module, func->name);
  g_assert(old);
  if (old == func)
    return module;
  LsModule fields = *module;
  fields.funcs = ls_list_copy(arena, module->funcs);
  fields.funcs.items[ls_list_find(module->funcs, old)] = func;
  return ls_module_new(arena, fields);
}
