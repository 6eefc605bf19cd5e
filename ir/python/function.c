/* Functions and methods written in Python. */
#include "ir/python/private.h"

typedef struct {
  LsPyFunction function;
  LsPyDict attributes;
} Function;

typedef struct {
  LsPyValue function, self;
} Method;

static LsPyNodes parameters_of(const LsPyFunction *function) {
  return ls_py_children(function->node->child[0], 0);
}

static const char *name_of(const LsPyFunction *function) {
  return function->node->kind == LS_PY_NODE_DEF ? function->node->name->text : "<lambda>";
}

LsPyValue ls_py_function_new(LsPy *py, LsPyScope *scope, const LsPyNode *node) {
  Function *made = ls_new(py->scratch, Function);
  made->function = (LsPyFunction){.node = node, .scope = scope};
  LS_EACH (parameter, parameters_of(&made->function))
    ls_py_push(py, &made->function.defaults,
               parameter->child[1] ? ls_py_eval(py, scope, parameter->child[1]) : LS_PY_ABSENT);
  return ls_py_object(&ls_py_function_type, made);
}

static gboolean takes_keyword(const LsPyFunction *function, const LsPyStr *name) {
  LS_EACH (parameter, parameters_of(function))
    if (parameter->name == name && parameter->op <= LS_PY_PARAM_KEYWORD_ONLY)
      return TRUE;
  return FALSE;
}

/* Binds the positional arguments, and returns the dict for further keywords if there is one. */
static LsPyValue bind_positional(const LsPyCall *call, const LsPyFunction *function,
                                 LsPyScope *scope) {
  LsPy *py = call->py;
  LsPyValue further = LS_PY_ABSENT;
  int n_taken = 0;
  LS_EACH (parameter, parameters_of(function)) {
    LsPyValue value = LS_PY_ABSENT;
    if (parameter->op == LS_PY_PARAM_PLAIN && n_taken < call->positional.len) {
      value = call->positional.items[n_taken++].value;
    } else if (parameter->op == LS_PY_PARAM_STAR) {
      value = ls_py_sequence(py, &ls_py_tuple_type, ls_py_rest(call, n_taken));
      n_taken = call->positional.len;
    } else if (parameter->op == LS_PY_PARAM_DOUBLE_STAR) {
      value = further = ls_py_dict_new(py, &ls_py_dict_type);
    }
    ls_py_dict_set_name(py, &scope->names, parameter->name, value);
  }
  if (n_taken < call->positional.len)
    ls_py_raise(py, "TypeError", "`%s` takes %d positional argument%s, not %d", name_of(function),
                n_taken, n_taken == 1 ? "" : "s", call->positional.len);
  return further;
}

LsPyScope *ls_py_bind_parameters(const LsPyCall *call, const LsPyFunction *function,
                                 LsPyScope *parent) {
  LsPy *py = call->py;
  LsPyScope *scope = ls_py_scope_new(py, parent);
  scope->source = function->scope->source;
  LsPyValue further = bind_positional(call, function, scope);
  LS_EACH (argument, call->keywords) {
    const char *fault = NULL;
    if (takes_keyword(function, argument.keyword)) {
      if (ls_py_dict_set_name(py, &scope->names, argument.keyword, argument.value).type)
        fault = "got two values for";
    } else if (further.type) {
      ls_py_dict_set_name(py, further.object, argument.keyword, argument.value);
    } else {
      fault = "has no parameter";
    }
    if (fault)
      ls_py_raise(py, "TypeError", "`%s` %s `%s`", name_of(function), fault,
                  argument.keyword->text);
  }
  for (int i = 0; i < function->defaults.len; i++) {
    const LsPyStr *name = parameters_of(function).items[i]->name;
    if (ls_py_dict_get_name(&scope->names, name).type)
      continue;
    if (!function->defaults.items[i].type)
      ls_py_raise(py, "TypeError", "`%s` lacks its argument `%s`", name_of(function), name->text);
    ls_py_dict_set_name(py, &scope->names, name, function->defaults.items[i]);
  }
  return scope;
}

static LsPyValue run_body(LsPy *py, LsPyScope *scope, LsPyFrame *frame) {
  const LsPyNode *node = frame->function->node;
  if (node->kind == LS_PY_NODE_LAMBDA)
    return ls_py_eval(py, scope, node->child[1]);
  LsPyFlow flow = ls_py_exec(py, scope, node->child[1]);
  if (frame->doubt.type)
    return frame->doubt;
  if (node->op)
    return ls_py_iterator(py, frame->yielded);
  return flow == LS_PY_FLOW_RETURN ? frame->result : LS_PY_NONE;
}

static LsPyValue function_call(LsPyCall *call) {
  LsPy *py = call->py;
  const LsPyFunction *function = call->self.pointer;
  LsPyFrame *caller = py->context.frame;
  LsPyFrame frame = {
      .caller = caller,
      .depth = caller ? caller->depth + 1 : 1,
      .function = function,
      .first_argument = call->positional.len ? call->positional.items[0].value : LS_PY_ABSENT,
      .call_site = call->span,
  };
  if (frame.depth > LS_PY_MAX_CALL_DEPTH)
    ls_py_fail(py, "input/too-large", "calls nest deeper than the limit of %d",
               LS_PY_MAX_CALL_DEPTH);
  LsPyScope *scope = ls_py_bind_parameters(call, function, function->scope);
  py->context.frame = &frame;
  gboolean was_symbolic = ls_py_set_symbolic(py, FALSE);
  LsPyValue result = run_body(py, scope, &frame);
  py->context.symbolic = was_symbolic;
  py->context.frame = caller;
  return result;
}

static LsPyValue function_attribute(LsPy *py, LsPyValue self, const LsPyStr *name) {
  const Function *function = self.pointer;
  LsPyValue value = ls_py_dict_get_name(&function->attributes, name);
  if (!value.type && ls_py_str_is(name, "__name__"))
    return ls_py_str(py, name_of(&function->function));
  /* What a decorator that is not known would have added. */
  const LsPyNode *node = function->function.node;
  gboolean is_decorated = node->kind == LS_PY_NODE_DEF && node->child[2];
  return !value.type && is_decorated ? ls_py_opaque(py, py->here) : value;
}

static void function_set_attribute(LsPy *py, LsPyValue self, const LsPyStr *name, LsPyValue value) {
  ls_py_dict_set_name(py, &((Function *)self.object)->attributes, name, value);
}

static const char *function_repr(LsPy *py, LsPyValue self) {
  return ls_format(py->scratch, "<function %s>", name_of(self.pointer));
}

const LsPyType ls_py_function_type = {
    .name = "function",
    .call = function_call,
    .attribute = function_attribute,
    .set_attribute = function_set_attribute,
    .repr = function_repr,
};

static LsPyValue method_call(LsPyCall *call) {
  const Method *method = call->self.pointer;
  return ls_py_forward_to_method(call, method->function, method->self);
}

static const LsPyType method_type = {.name = "method", .call = method_call};

LsPyValue ls_py_method_new(LsPy *py, LsPyValue function, LsPyValue self) {
  Method method = {function, self};
  return ls_py_object(&method_type, ls_arena_copy(py->scratch, &method, sizeof method));
}

gboolean ls_py_signature(LsPy *py, LsPyValue callee, LsPySignature *signature) {
  int n_bound = 0;
  for (; callee.type == &method_type; n_bound++)
    callee = ((const Method *)callee.pointer)->function;
  if (callee.type != &ls_py_function_type)
    return FALSE;
  *signature = (LsPySignature){0};
  LS_EACH (parameter, parameters_of(callee.pointer)) {
    const char *name = ls_py_lasting(py, parameter->name);
    if (parameter->op == LS_PY_PARAM_STAR) {
      signature->star = name;
    } else if (parameter->op == LS_PY_PARAM_PLAIN && n_bound-- <= 0) {
      ls_list_push(py->scratch, &signature->names, name);
      signature->n_required += !parameter->child[1];
    }
  }
  return TRUE;
}
