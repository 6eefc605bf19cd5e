#include "ir/load/script/variables.h"

#include "ir/load/script/bind-schedule.h"
#include "ir/load/script/te-values.h"

/* A longer list is data, and not something that a script takes its handles from by number. */
enum {
  MAX_LISTED = 32
};

static LsId handle_id(LsPyValue value) {
  gboolean is_of_blocks = value.type == &ls_loop_handle_type || value.type == &ls_block_handle_type;
  return is_of_blocks ? (LsId)value.integer : ls_te_handle_id(value);
}

static void add_variable(LsPy *py, LsVariables *variables, const char *name, LsPyValue value) {
  LsArena *arena = ls_py_arena(py);
  if (handle_id(value))
    ls_list_push(arena, variables, (LsVariable){name, handle_id(value)});
  LsPyValues items = ls_py_is_sequence(value) ? ls_py_spread(py, value) : (LsPyValues){0};
  for (int i = 0; i < items.len && items.len <= MAX_LISTED; i++)
    if (handle_id(items.items[i]))
      ls_list_push(arena, variables,
                   (LsVariable){ls_format(arena, "%s[%d]", name, i), handle_id(items.items[i])});
}

LsPyBindings ls_visible_bindings(LsPy *py, const LsPyScope *innermost) {
  LsPyBindings bindings = {0};
  for (const LsPyScope *scope = innermost; scope; scope = scope->parent) {
    gint64 cursor = 0;
    for (const LsPyEntry *entry; (entry = ls_py_dict_next(&scope->names, &cursor));) {
      ls_py_spend(py, 1);
      if (entry->value.type &&
          ls_py_same(ls_py_lookup(py, innermost, entry->key.str), entry->value))
        ls_list_push(ls_py_scratch(py), &bindings, entry);
    }
  }
  return bindings;
}

LsVariables ls_scope_variables(LsPy *py, const LsPyScope *scope) {
  LsVariables variables = {0};
  LsPyBindings bindings = ls_visible_bindings(py, scope);
  LS_EACH (binding, bindings)
    add_variable(py, &variables, ls_py_lasting(py, binding->key.str), binding->value);
  return variables;
}

LsVariables ls_call_variables(const LsPyCall *call) {
  return ls_scope_variables(call->py, call->scope);
}
