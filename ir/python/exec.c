/* Running statements. */
#include "ir/python/private.h"

static int find_starred(const LsPyNode *target) {
  for (int i = 0; i < target->n_children; i++)
    if (target->child[i]->kind == LS_PY_NODE_STARRED)
      return i;
  return -1;
}

LsPyValues ls_py_unpack(LsPy *py, const LsPyNode *target, LsPyValue value) {
  int n_targets = target->n_children;
  LsPyValues parts = {0};
  if (ls_py_is_opaque(value)) {
    while (parts.len < n_targets)
      ls_py_push(py, &parts, value);
    return parts;
  }
  LsPyValues items = ls_py_to_items(py, value);
  int starred = find_starred(target);
  int n_needed = n_targets - (starred >= 0);
  if (items.len < n_needed || (starred < 0 && items.len > n_needed))
    ls_py_raise(py, "ValueError", "%s values to unpack (expected %s%d, got %d)",
                items.len < n_needed ? "not enough" : "too many", starred >= 0 ? "at least " : "",
                n_needed, items.len);
  if (starred < 0)
    return value.type == &ls_py_list_type ? ls_list_copy(py->scratch, items) : items;
  int rest_end = starred + items.len - n_needed;
  ls_list_extend(py->scratch, &parts, ls_list_slice(items, 0, starred));
  ls_py_push(py, &parts, ls_py_list(py, ls_list_slice(items, starred, rest_end)));
  ls_list_extend(py->scratch, &parts, ls_list_slice(items, rest_end, items.len));
  return parts;
}

/* An attribute or an item, with its object and key evaluated. */
typedef struct {
  const LsPyNode *target;
  LsPyValue object, key;
} Place;

static Place find_place(LsPy *py, LsPyScope *scope, const LsPyNode *target) {
  Place place = {.target = target, .object = ls_py_eval(py, scope, target->child[0])};
  if (target->kind == LS_PY_NODE_SUBSCRIPT)
    place.key = ls_py_eval(py, scope, target->child[1]);
  py->here = ls_py_span(scope, target);
  return place;
}

static void store(LsPy *py, Place place, LsPyValue value) {
  if (place.key.type)
    ls_py_set_item(py, place.object, place.key, ls_py_stored(py, value));
  else
    ls_py_set_attribute(py, place.object, place.target->name, ls_py_stored(py, value));
}

void ls_py_assign(LsPy *py, LsPyScope *scope, const LsPyNode *target, LsPyValue value) {
  if (target->kind == LS_PY_NODE_NAME) {
    ls_py_bind_name(py, scope, target->name, value);
  } else if (target->kind == LS_PY_NODE_STARRED) {
    ls_py_assign(py, scope, target->child[0], value);
  } else if (target->kind == LS_PY_NODE_TUPLE || target->kind == LS_PY_NODE_LIST) {
    py->here = ls_py_span(scope, target);
    LsPyValues parts = ls_py_unpack(py, target, value);
    for (int i = 0; i < parts.len; i++)
      ls_py_assign(py, scope, target->child[i], parts.items[i]);
  } else {
    store(py, find_place(py, scope, target), value);
  }
}

/* Lists, dicts and sets change in place. */
static LsPyValue augment(LsPy *py, LsPyOp op, LsPyValue old, LsPyValue more) {
  if (old.type == &ls_py_list_type && op == LS_PY_ADD && !ls_py_is_opaque(more) &&
      !py->context.doubt.type) {
    ls_py_extend(py, old.object, more);
    return old;
  }
  LsPyValue result = ls_py_binary(py, op, old, more);
  if (result.type != old.type || (old.type != &ls_py_dict_type && old.type != &ls_py_set_type))
    return result;
  *(LsPyDict *)old.object = *(LsPyDict *)result.object;
  return old;
}

static void exec_augmented(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  const LsPyNode *target = node->child[1];
  Place place = {0};
  LsPyValue old;
  if (target->kind == LS_PY_NODE_NAME) {
    old = ls_py_eval(py, scope, target);
  } else {
    place = find_place(py, scope, target);
    old = place.key.type ? ls_py_item(py, place.object, place.key)
                         : ls_py_attribute(py, place.object, target->name);
  }
  LsPyValue more = ls_py_eval(py, scope, node->child[0]);
  py->here = ls_py_span(scope, node);
  LsPyValue result = augment(py, node->op, old, more);
  if (place.target)
    store(py, place, result);
  else
    ls_py_bind_name(py, scope, target->name, result);
}

/* Annotations are not evaluated. A class notes its annotated names, for dataclasses. */
static void exec_annotated(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  const LsPyNode *target = node->child[1];
  if (node->child[0])
    ls_py_assign(py, scope, target, ls_py_eval_for(py, scope, node->child[0], target));
  if (!scope->class_name || target->kind != LS_PY_NODE_NAME)
    return;
  const LsPyStr *key = ls_py_name(py, "__annotations__");
  if (!ls_py_dict_get_name(&scope->names, key).type)
    ls_py_bind_name(py, scope, key, ls_py_dict_new(py, &ls_py_dict_type));
  ls_py_set_item(py, ls_py_dict_get_name(&scope->names, key),
                 ls_py_object(&ls_py_str_type, target->name),
                 ls_py_opaque(py, ls_py_span(scope, node->child[2])));
}

static void delete_target(LsPy *py, LsPyScope *scope, const LsPyNode *target) {
  if (target->kind == LS_PY_NODE_NAME) {
    ls_py_eval(py, scope, target);
    ls_py_bind_name(py, scope, target->name, LS_PY_ABSENT);
  } else if (target->kind == LS_PY_NODE_SUBSCRIPT || target->kind == LS_PY_NODE_ATTRIBUTE) {
    Place place = find_place(py, scope, target);
    if (ls_py_is_opaque(place.object))
      return;
    if (!place.key.type)
      ls_py_set_attribute(py, place.object, target->name, LS_PY_ABSENT);
    else if (place.object.type->delete_item)
      place.object.type->delete_item(py, place.object, place.key);
    else
      ls_py_expected(py, "a list or a dict", place.object);
  } else {
    LS_EACH (item, ls_py_children(target, 0))
      delete_target(py, scope, item);
  }
}

static LsPyFlow exec_optional(LsPy *py, LsPyScope *scope, const LsPyNode *suite) {
  return suite ? ls_py_exec(py, scope, suite) : LS_PY_FLOW_NEXT;
}

/* For an `if` or a loop whose header is opaque. */
static LsPyFlow try_out_suites(LsPy *py, LsPyScope *scope, const LsPyNode *node, LsPyValue opaque) {
  if (node->kind == LS_PY_NODE_FOR)
    ls_py_assign(py, scope, node->child[3], opaque);
  ls_py_exec_in_doubt(py, scope, node->child[1], opaque);
  if (node->child[2])
    ls_py_exec_in_doubt(py, scope, node->child[2], opaque);
  if (node->kind != LS_PY_NODE_IF)
    scope->doubtful_break = LS_PY_ABSENT;
  return LS_PY_FLOW_NEXT;
}

static LsPyValue eval_header(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  LsPyValue value = ls_py_eval(py, scope, node->child[0]);
  py->here = ls_py_span(scope, node->child[0]);
  return value;
}

static LsPyFlow exec_if(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  LsPyValue condition = eval_header(py, scope, node);
  if (ls_py_is_opaque(condition))
    return try_out_suites(py, scope, node, condition);
  return exec_optional(py, scope, node->child[ls_py_truth(py, condition) ? 1 : 2]);
}

static LsPyFlow exec_loop(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  gboolean is_for = node->kind == LS_PY_NODE_FOR;
  LsPyValue header = eval_header(py, scope, node);
  for (gint64 cursor = 0;;) {
    py->here = ls_py_span(scope, node);
    if (ls_py_is_opaque(header))
      return try_out_suites(py, scope, node, header);
    LsPyValue item = is_for ? ls_py_next(py, header, &cursor) : header;
    if (is_for ? !item.type : !ls_py_truth(py, header))
      break;
    if (is_for)
      ls_py_assign(py, scope, node->child[3], item);
    LsPyFlow flow = ls_py_exec(py, scope, node->child[1]);
    /* After a `break` that may have run, it is in doubt whether there are more rounds. */
    if (scope->doubtful_break.type)
      return try_out_suites(py, scope, node, scope->doubtful_break);
    if (flow == LS_PY_FLOW_BREAK || flow == LS_PY_FLOW_RETURN)
      return flow == LS_PY_FLOW_BREAK ? LS_PY_FLOW_NEXT : flow;
    if (!is_for)
      header = eval_header(py, scope, node);
  }
  return exec_optional(py, scope, node->child[2]);
}

static void exec_raise(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  const LsPyError *handling = py->context.handling;
  if (!node->child[0] && !handling)
    ls_py_raise(py, "RuntimeError", "there is no exception to raise again");
  LsPyValue exception = node->child[0] ? eval_header(py, scope, node) : handling->exception;
  if (handling && ls_py_same(exception, handling->exception))
    ls_py_rethrow(py, handling);
  if (ls_py_class_members(exception))
    exception = ls_py_call(py, exception, (LsPyValues){0});
  py->here = ls_py_span(scope, node);
  if (ls_py_is_opaque(exception))
    ls_py_raise(py, "Exception", "the script raises an exception here");
  if (!ls_py_is_subclass(ls_py_type_of(exception),
                         ls_py_exception_class(py, "BaseException", NULL)))
    ls_py_expected(py, "an exception", exception);
  ls_py_raise_value(py, exception);
}

/* What is not known is taken on trust. */
static void exec_assert(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  LsPyValue condition = eval_header(py, scope, node);
  if (ls_py_is_opaque(condition) || ls_py_truth(py, condition))
    return;
  const char *message =
      node->child[1] ? ls_py_show(py, ls_py_eval(py, scope, node->child[1]))->text : "";
  py->here = ls_py_span(scope, node);
  ls_py_raise(py, "AssertionError", "%s", message);
}

static LsPyScope *find_nonlocal(LsPy *py, const LsPyScope *scope, const LsPyStr *name) {
  for (LsPyScope *outer = scope->parent; outer && outer->parent; outer = outer->parent)
    if (ls_py_dict_get_name(&outer->names, name).type)
      return outer;
  if (!scope->parent || !scope->parent->parent)
    ls_py_fail(py, "input/syntax", "no function around this one has a variable `%s`", name->text);
  return scope->parent;
}

static void exec_declaration(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  LS_EACH (item, ls_py_children(node, 0)) {
    LsPyScope *owner =
        node->kind == LS_PY_NODE_GLOBAL ? py->globals : find_nonlocal(py, scope, item->name);
    if (owner != scope)
      ls_py_dict_set_name(py, &scope->owners, item->name, ls_py_object(&ls_py_none_type, owner));
  }
}

static void exec_import(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  LS_EACH (alias, ls_py_children(node, 0)) {
    const char *path = alias->name->text;
    const LsPyStr *package = ls_py_intern(py, path, strcspn(path, "."));
    const LsPyNode *as = alias->child[0];
    ls_py_bind_name(py, scope, as ? as->name : package,
                    ls_py_import(py, as ? path : package->text));
  }
}

static void exec_import_from(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  LsPyValue module = ls_py_import(py, node->name->text);
  LS_EACH (alias, ls_py_children(node, 0))
    ls_py_bind_name(py, scope, alias->child[0] ? alias->child[0]->name : alias->name,
                    ls_py_attribute(py, module, alias->name));
  if (node->n_children > 0)
    return;
  py->imported_unknown_names = TRUE;
  if (module.type == &ls_py_module_type)
    LS_EACH (entry, ((const LsPyModule *)module.pointer)->members.entries)
      ls_py_bind_name(py, scope, entry.key.str, entry.value);
}

static LsPyValue make_class(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  LsPyValues bases = {0};
  LS_EACH (base, ls_py_children(node->child[0], 0))
    if (base->kind != LS_PY_NODE_KEYWORD)
      ls_py_push(py, &bases, ls_py_eval(py, scope, base));
  LsPyScope *body = ls_py_scope_new(py, scope);
  body->class_name = node->name;
  ls_py_exec(py, body, node->child[1]);
  return ls_py_class_new(py, node->name, bases, body->names);
}

/* A decorator that is not known, such as a test's mark, is taken to leave its function as it is. */
static void exec_definition(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  LsPyNodes nodes = ls_py_children(node->child[2], 0);
  LsPyValues decorators = {0};
  LS_EACH (decorator, nodes)
    ls_py_push(py, &decorators, ls_py_eval(py, scope, decorator));
  LsPyValue value = node->kind == LS_PY_NODE_CLASS ? make_class(py, scope, node)
                                                   : ls_py_function_new(py, scope, node);
  for (int i = decorators.len - 1; i >= 0; i--) {
    py->here = ls_py_span(scope, nodes.items[i]);
    if (!ls_py_is_opaque(decorators.items[i]))
      value = ls_py_call(py, decorators.items[i], LS_LIST_OF(LsPyValues, value));
  }
  ls_py_bind_name(py, scope, node->name, value);
}

static LsPyFlow exec_return(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  LsPyValue result = node->child[0] ? ls_py_eval(py, scope, node->child[0]) : LS_PY_NONE;
  if (py->context.frame)
    py->context.frame->result = result;
  return LS_PY_FLOW_RETURN;
}

void ls_py_execute(LsPy *py, LsPyScope *scope, const LsPyNode *statement) {
  switch (statement->kind) {
  case LS_PY_NODE_ASSIGN: {
    LsPyValue value = ls_py_eval_for(py, scope, statement->child[0], statement->child[1]);
    LS_EACH (target, ls_py_children(statement, 1))
      ls_py_assign(py, scope, target, value);
    break;
  }
  case LS_PY_NODE_ANNOTATED:
    exec_annotated(py, scope, statement);
    break;
  case LS_PY_NODE_AUGMENTED:
    exec_augmented(py, scope, statement);
    break;
  case LS_PY_NODE_RAISE:
    exec_raise(py, scope, statement);
    break;
  case LS_PY_NODE_ASSERT:
    exec_assert(py, scope, statement);
    break;
  case LS_PY_NODE_DELETE:
    delete_target(py, scope, statement->child[0]);
    break;
  case LS_PY_NODE_GLOBAL:
  case LS_PY_NODE_NONLOCAL:
    exec_declaration(py, scope, statement);
    break;
  case LS_PY_NODE_IMPORT:
    exec_import(py, scope, statement);
    break;
  case LS_PY_NODE_IMPORT_FROM:
    exec_import_from(py, scope, statement);
    break;
  case LS_PY_NODE_DEF:
  case LS_PY_NODE_CLASS:
    exec_definition(py, scope, statement);
    break;
  case LS_PY_NODE_PASS:
    break;
  default:
    ls_py_eval(py, scope, statement);
  }
}

static LsPyFlow exec_suite(LsPy *py, LsPyScope *scope, const LsPyNode *suite) {
  ls_py_check_stack(py);
  LS_EACH (statement, ls_py_children(suite, 0)) {
    py->here = ls_py_span(scope, statement);
    ls_py_spend(py, 1);
    LsPyFlow flow = ls_py_exec(py, scope, statement);
    if (flow != LS_PY_FLOW_NEXT)
      return flow;
    if (py->observer)
      py->observer(py, scope, statement, py->observer_data);
  }
  return LS_PY_FLOW_NEXT;
}

LsPyFlow ls_py_exec(LsPy *py, LsPyScope *scope, const LsPyNode *statement) {
  switch (statement->kind) {
  case LS_PY_NODE_SUITE:
    return exec_suite(py, scope, statement);
  case LS_PY_NODE_IF:
    return exec_if(py, scope, statement);
  case LS_PY_NODE_WHILE:
  case LS_PY_NODE_FOR:
    return exec_loop(py, scope, statement);
  case LS_PY_NODE_WITH:
    return ls_py_exec_with(py, scope, statement);
  case LS_PY_NODE_TRY:
    return ls_py_exec_try(py, scope, statement);
  case LS_PY_NODE_RETURN:
    return exec_return(py, scope, statement);
  case LS_PY_NODE_BREAK:
    return LS_PY_FLOW_BREAK;
  case LS_PY_NODE_CONTINUE:
    return LS_PY_FLOW_CONTINUE;
  default:
    ls_py_execute(py, scope, statement);
    return LS_PY_FLOW_NEXT;
  }
}
