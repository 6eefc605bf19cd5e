/* Evaluating expressions. */
#include "ir/python/private.h"

static void set_here(LsPy *py, const LsPyScope *scope, const LsPyNode *node) {
  py->here = ls_py_span(scope, node);
}

static LsPyValue eval_or_none(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  return node ? ls_py_eval(py, scope, node) : LS_PY_NONE;
}

static gboolean is_symbolic(const LsPy *py, LsPyValue value) {
  return value.type->choose && py->context.symbolic;
}

static LsPyValue eval_condition(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  LsPyValue value = ls_py_eval(py, scope, node);
  return py->context.symbolic ? ls_py_operand(py, value) : value;
}

static const LsPyNode *item_target(const LsPyNode *target, const LsPyNode *display, int index) {
  gboolean pairs_up = target && target->n_children == display->n_children &&
                      (target->kind == LS_PY_NODE_TUPLE || target->kind == LS_PY_NODE_LIST);
  return pairs_up ? target->child[index] : NULL;
}

static LsPyValue eval_display(LsPy *py, LsPyScope *scope, const LsPyNode *node,
                              const LsPyNode *target) {
  LsPyValues items = {ls_new_array(py->scratch, LsPyValue, node->n_children), 0, node->n_children};
  for (int i = 0; i < node->n_children; i++) {
    const LsPyNode *child = node->child[i];
    if (child->kind != LS_PY_NODE_STARRED) {
      ls_py_push(py, &items, ls_py_eval_for(py, scope, child, item_target(target, node, i)));
      continue;
    }
    LsPyValue more = ls_py_eval(py, scope, child->child[0]);
    if (ls_py_is_opaque(more))
      return more;
    set_here(py, scope, child);
    ls_py_extend(py, &items, more);
  }
  if (node->kind == LS_PY_NODE_SET)
    return ls_py_set(py, items);
  return ls_py_sequence(py, node->kind == LS_PY_NODE_LIST ? &ls_py_list_type : &ls_py_tuple_type,
                        items);
}

static LsPyValue eval_dict(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  LsPyValue dict = ls_py_dict_new(py, &ls_py_dict_type);
  LS_EACH (entry, ls_py_children(node, 0)) {
    LsPyValue first = ls_py_eval(py, scope, entry->child[0]);
    if (entry->kind == LS_PY_NODE_TUPLE)
      ls_py_dict_set(py, dict.object, first, ls_py_eval(py, scope, entry->child[1]));
    else if (ls_py_is_opaque(first))
      return first;
    else
      ls_py_dict_update(py, dict.object, first);
  }
  return dict;
}

typedef struct {
  const LsPyNode *node;
  LsPyScope *scope;
  LsPyValues items;
  LsPyValue opaque; /* set if it is not known which items there are */
} Comprehension;

/* The first iterable is evaluated outside the comprehension, where a class's names are seen. */
static void run_clauses(LsPy *py, Comprehension *run, int index, LsPyScope *visible) {
  ls_py_check_stack(py);
  if (index == run->node->n_children) {
    ls_py_push(py, &run->items, ls_py_eval(py, visible, run->node->child[0]));
    return;
  }
  const LsPyNode *clause = run->node->child[index];
  gboolean is_loop = clause->kind == LS_PY_NODE_FOR_CLAUSE;
  LsPyValue value = ls_py_eval(py, visible, is_loop ? clause->child[1] : clause);
  if (ls_py_is_opaque(value)) {
    run->opaque = value;
  } else if (is_loop) {
    gint64 cursor = 0;
    for (LsPyValue item; !run->opaque.type && (item = ls_py_next(py, value, &cursor)).type;) {
      ls_py_assign(py, run->scope, clause->child[0], item);
      run_clauses(py, run, index + 1, run->scope);
    }
  } else if (ls_py_truth(py, value)) {
    run_clauses(py, run, index + 1, run->scope);
  }
}

static LsPyValue eval_comprehension(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  Comprehension run = {.node = node, .scope = ls_py_scope_new(py, scope)};
  run.scope->is_comprehension = TRUE;
  run_clauses(py, &run, 1, scope);
  if (run.opaque.type)
    return run.opaque;
  if (node->op == LS_PY_NODE_YIELD)
    return ls_py_iterator(py, run.items);
  if (node->op == LS_PY_NODE_SET)
    return ls_py_set(py, run.items);
  LsPyValue list = ls_py_sequence(py, &ls_py_list_type, run.items);
  if (node->op == LS_PY_NODE_LIST)
    return list;
  LsPyValue dict = ls_py_dict_new(py, &ls_py_dict_type);
  ls_py_dict_update(py, dict.object, list);
  return dict;
}

static LsPyValue eval_logic(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  LsPyValue left = eval_condition(py, scope, node->child[0]);
  if (ls_py_is_opaque(left))
    return left;
  if (is_symbolic(py, left)) {
    LsPyValue right = ls_py_eval(py, scope, node->child[1]);
    set_here(py, scope, node);
    return ls_py_binary(py, node->op, left, right);
  }
  set_here(py, scope, node);
  gboolean is_settled = ls_py_truth(py, left) == (node->op == LS_PY_OR);
  return is_settled ? left : ls_py_eval(py, scope, node->child[1]);
}

static LsPyValue eval_chain(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  LsPyValue left = ls_py_eval(py, scope, node->child[0]);
  LsPyValue result = ls_py_bool(TRUE);
  LS_EACH (link, ls_py_children(node, 1)) {
    if (ls_py_is_opaque(result) || (!is_symbolic(py, result) && !ls_py_truth(py, result)))
      break;
    LsPyValue right = ls_py_eval(py, scope, link->child[0]);
    set_here(py, scope, node);
    LsPyValue holds = ls_py_binary(py, link->op, left, right);
    result = is_symbolic(py, result) ? ls_py_binary(py, LS_PY_AND, result, holds) : holds;
    left = right;
  }
  return result;
}

static LsPyValue eval_if_else(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  LsPyValue condition = eval_condition(py, scope, node->child[0]);
  if (ls_py_is_opaque(condition)) {
    ls_py_exec_in_doubt(py, scope, node->child[1], condition);
    ls_py_exec_in_doubt(py, scope, node->child[2], condition);
    return condition;
  }
  if (!is_symbolic(py, condition))
    return ls_py_eval(py, scope, node->child[ls_py_truth(py, condition) ? 1 : 2]);
  LsPyValue then = ls_py_eval(py, scope, node->child[1]);
  LsPyValue otherwise = ls_py_eval(py, scope, node->child[2]);
  set_here(py, scope, node);
  return condition.type->choose(py, condition, then, otherwise);
}

static LsPyValue eval_fstring(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  LsPyText text = {0};
  LsPyValue opaque = LS_PY_ABSENT;
  LS_EACH (child, ls_py_children(node, 0)) {
    LsPyValue part = ls_py_eval(py, scope, child);
    if (ls_py_is_opaque(part))
      opaque = part;
    else
      ls_py_append(py, &text, part.str->text, part.str->length);
  }
  return opaque.type ? opaque : ls_py_finish(py, text);
}

static LsPyValue eval_field(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  LsPyValue value = ls_py_eval(py, scope, node->child[0]);
  LsPyValue spec = node->child[1] ? ls_py_eval(py, scope, node->child[1]) : ls_py_str(py, "");
  if (ls_py_is_opaque(spec))
    return spec;
  set_here(py, scope, node);
  return ls_py_format(py, ls_py_convert_field(py, value, node->op), spec.str->text);
}

static LsPyValue eval_slice(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  LsPySlice *slice = ls_new(py->scratch, LsPySlice);
  LsPyValue *parts[] = {&slice->start, &slice->stop, &slice->step};
  for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
    *parts[i] = eval_or_none(py, scope, node->child[i]);
    if (ls_py_is_opaque(*parts[i]))
      return *parts[i];
  }
  return ls_py_object(&ls_py_slice_type, slice);
}

static LsPyValue eval_walrus(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  LsPyValue value = ls_py_eval(py, scope, node->child[0]);
  while (scope->is_comprehension)
    scope = scope->parent;
  ls_py_bind_name(py, scope, node->name, value);
  return value;
}

/* A generator runs to its end when it is called, so `yield` only gathers. */
static LsPyValue eval_yield(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  LsPyValue value = eval_or_none(py, scope, node->child[0]);
  LsPyFrame *frame = py->context.frame;
  set_here(py, scope, node);
  if (!frame)
    ls_py_fail(py, "input/unsupported", "`yield` cannot stand here");
  if (node->op)
    ls_py_extend(py, &frame->yielded, value);
  else
    ls_py_push(py, &frame->yielded, ls_py_stored(py, value));
  return LS_PY_NONE;
}

static LsPyValue eval_name(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  LsPyValue value = ls_py_lookup(py, scope, node->name);
  if (G_LIKELY(value.type))
    return value;
  set_here(py, scope, node);
  if (py->imported_unknown_names)
    return ls_py_opaque(py, py->here);
  ls_py_raise_unbound(py, scope, node->name);
}

/* Nodes whose children are all evaluated first. */
static LsPyValue eval_operation(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  LsPyValue a = ls_py_eval(py, scope, node->child[0]);
  LsPyValue b = node->n_children > 1 ? ls_py_eval(py, scope, node->child[1]) : LS_PY_ABSENT;
  set_here(py, scope, node);
  switch (node->kind) {
  case LS_PY_NODE_ATTRIBUTE:
    return ls_py_attribute(py, a, node->name);
  case LS_PY_NODE_SUBSCRIPT:
    return ls_py_item(py, a, b);
  case LS_PY_NODE_UNARY:
    return ls_py_unary(py, node->op, a);
  default:
    return ls_py_binary(py, node->op, a, b);
  }
}

LsPyValue ls_py_eval_for(LsPy *py, LsPyScope *scope, const LsPyNode *node, const LsPyNode *target) {
  if (node->kind == LS_PY_NODE_NAME)
    return eval_name(py, scope, node);
  if (node->kind == LS_PY_NODE_CONSTANT)
    return node->constant;
  ls_py_check_stack(py);
  switch (node->kind) {
  case LS_PY_NODE_ATTRIBUTE:
  case LS_PY_NODE_SUBSCRIPT:
  case LS_PY_NODE_UNARY:
  case LS_PY_NODE_BINARY:
    return eval_operation(py, scope, node);
  case LS_PY_NODE_CALL:
    return ls_py_eval_call(py, scope, node, target);
  case LS_PY_NODE_SLICE:
    return eval_slice(py, scope, node);
  case LS_PY_NODE_LOGIC:
    return eval_logic(py, scope, node);
  case LS_PY_NODE_CHAIN:
    return eval_chain(py, scope, node);
  case LS_PY_NODE_IF_ELSE:
    return eval_if_else(py, scope, node);
  case LS_PY_NODE_TUPLE:
  case LS_PY_NODE_LIST:
  case LS_PY_NODE_SET:
    return eval_display(py, scope, node, target);
  case LS_PY_NODE_DICT:
    return eval_dict(py, scope, node);
  case LS_PY_NODE_COMPREHENSION:
    return eval_comprehension(py, scope, node);
  case LS_PY_NODE_FSTRING:
    return eval_fstring(py, scope, node);
  case LS_PY_NODE_FIELD:
    return eval_field(py, scope, node);
  case LS_PY_NODE_WALRUS:
    return eval_walrus(py, scope, node);
  case LS_PY_NODE_YIELD:
    return eval_yield(py, scope, node);
  case LS_PY_NODE_LAMBDA:
    return ls_py_function_new(py, scope, node);
  default:
    set_here(py, scope, node);
    ls_py_fail(py, "input/syntax", "this cannot stand as a value here");
  }
}

LsPyValue ls_py_eval(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  return ls_py_eval_for(py, scope, node, NULL);
}
