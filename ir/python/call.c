/* Calls: evaluating arguments, and binding them for functions in C. */
#include "ir/python/private.h"

enum {
  ARGUMENTS_ON_STACK = 6
};

static const LsPyArg *find_keyword(const LsPyCall *call, const char *name, gsize length) {
  for (int i = 0; i < call->keywords.len; i++) {
    const LsPyStr *keyword = call->keywords.items[i].keyword;
    if (keyword->length == length && memcmp(keyword->text, name, length) == 0)
      return &call->keywords.items[i];
  }
  return NULL;
}

const LsPyArg *ls_py_argument(const LsPyCall *call, int position, const char *keyword) {
  if (position >= 0 && position < call->positional.len)
    return &call->positional.items[position];
  return keyword ? find_keyword(call, keyword, strlen(keyword)) : NULL;
}

LsPyValue ls_py_keyword(const LsPyCall *call, const char *keyword) {
  const LsPyArg *argument = ls_py_argument(call, -1, keyword);
  return argument ? argument->value : LS_PY_ABSENT;
}

LsPyValues ls_py_rest(const LsPyCall *call, int first) {
  LsPyValues values = {0};
  for (int i = first; i < call->positional.len; i++)
    ls_py_push(call->py, &values, call->positional.items[i].value);
  return values;
}

static gboolean signature_has(const char *signature, const LsPyStr *keyword) {
  for (const char *word = signature; *word; word += strspn(word, "? ")) {
    gsize length = strcspn(word, "? ");
    if (length == keyword->length && memcmp(word, keyword->text, length) == 0)
      return TRUE;
    word += length;
  }
  return FALSE;
}

static void check_leftovers(const LsPyCall *call, const char *signature, int n_parameters) {
  if (call->positional.len > n_parameters)
    ls_py_raise(call->py, "TypeError", "`%s` takes at most %d argument%s, not %d", call->name,
                n_parameters, n_parameters == 1 ? "" : "s", call->positional.len);
  LS_EACH (argument, call->keywords)
    if (!signature_has(signature, argument.keyword))
      ls_py_raise(call->py, "TypeError", "`%s` has no parameter `%s`", call->name,
                  argument.keyword->text);
}

void ls_py_bind(const LsPyCall *call, const char *signature, ...) {
  va_list results;
  va_start(results, signature);
  const char *word = signature;
  const char *fault = NULL;
  int position = 0;
  int length = 0;
  for (; *word && *word != '.'; position++) {
    for (length = 0; word[length] > ' ' && word[length] != '?';)
      length++;
    gboolean optional = word[length] == '?';
    const LsPyArg *argument = find_keyword(call, word, length);
    if (position < call->positional.len) {
      fault = argument ? "got two values for" : NULL;
      argument = &call->positional.items[position];
    } else if (!argument && !optional) {
      fault = "lacks its argument";
    }
    if (fault)
      break;
    LsPyValue *result = va_arg(results, LsPyValue *);
    if (result)
      *result = argument ? argument->value : LS_PY_ABSENT;
    word += length + optional;
    word += *word == ' ';
  }
  va_end(results);
  if (fault)
    ls_py_raise(call->py, "TypeError", "`%s` %s `%.*s`", call->name, fault, length, word);
  if (*word != '.')
    check_leftovers(call, signature, position);
}

const char *ls_py_target_name(const LsPyCall *call, int index, const char *fallback) {
  const LsPyNode *target = call->target;
  if (target && (target->kind == LS_PY_NODE_TUPLE || target->kind == LS_PY_NODE_LIST))
    target = index < target->n_children ? target->child[index] : NULL;
  else if (index > 0)
    target = NULL;
  gboolean is_named =
      target && (target->kind == LS_PY_NODE_NAME || target->kind == LS_PY_NODE_PARAM);
  return is_named ? ls_py_lasting(call->py, target->name) : fallback;
}

static LsPyValue invoke(LsPyCall *call, LsPyValue callee) {
  LsPy *py = call->py;
  ls_py_check_stack(py);
  ls_py_spend(py, 1);
  if (!callee.type->call)
    ls_py_raise(py, "TypeError", "a `%s` cannot be called", ls_py_type_name(callee));
  call->self = callee;
  call->name = callee.type->name;
  LsPyValue result = callee.type->call(call);
  py->here = call->span;
  return result;
}

LsPyValue ls_py_forward(const LsPyCall *call, LsPyValue callee) {
  LsPyCall copy = *call;
  return invoke(&copy, callee);
}

LsPyValue ls_py_forward_to_method(const LsPyCall *call, LsPyValue function, LsPyValue self) {
  LsPyCall copy = *call;
  ls_list_seal(&copy.positional);
  ls_list_insert(call->py->scratch, &copy.positional, 0, (LsPyArg){NULL, self, call->span});
  return invoke(&copy, function);
}

static void push_argument(LsPy *py, LsPyArgs *arguments, LsPyArg argument) {
  if (arguments->len >= arguments->capacity)
    ls_py_reserve(py, arguments->len, 2 * sizeof argument);
  ls_list_push(py->scratch, arguments, argument);
}

LsPyValue ls_py_call(LsPy *py, LsPyValue callee, LsPyValues arguments) {
  LsPyArg room[ARGUMENTS_ON_STACK];
  LsPyCall call = {.py = py, .span = py->here, .positional = {room, 0, G_N_ELEMENTS(room)}};
  LS_EACH (value, arguments)
    push_argument(py, &call.positional, (LsPyArg){NULL, value, py->here});
  return invoke(&call, callee);
}

static void add_keyword(LsPyCall *call, LsPyArg argument) {
  ls_py_spend(call->py, call->keywords.len);
  LS_EACH (earlier, call->keywords)
    if (earlier.keyword == argument.keyword)
      ls_py_raise(call->py, "TypeError", "the argument `%s` is given twice",
                  argument.keyword->text);
  push_argument(call->py, &call->keywords, argument);
}

/* Returns FALSE if an opaque value hides how many arguments @node stands for. */
static gboolean add_arguments(LsPyCall *call, LsPyScope *scope, const LsPyNode *node) {
  LsPy *py = call->py;
  gboolean is_keyword = node->kind == LS_PY_NODE_KEYWORD;
  const LsPyNode *inner = is_keyword || node->kind == LS_PY_NODE_STARRED ? node->child[0] : node;
  LsPyValue value = ls_py_eval(py, scope, inner);
  LsSpan span = ls_py_span(scope, node);
  if (is_keyword && node->name) {
    py->here = span;
    add_keyword(call, (LsPyArg){node->name, value, ls_py_span(scope, inner)});
    return TRUE;
  }
  if (inner == node || ls_py_is_opaque(value)) {
    push_argument(py, &call->positional, (LsPyArg){NULL, value, span});
    return inner == node;
  }
  py->here = span;
  LsPyValues items = ls_py_to_items(py, value);
  LS_EACH (item, items) {
    if (is_keyword)
      add_keyword(call, (LsPyArg){ls_py_to_str(py, item), ls_py_item(py, value, item), span});
    else
      push_argument(py, &call->positional, (LsPyArg){NULL, item, span});
  }
  return TRUE;
}

LsPyValue ls_py_eval_call(LsPy *py, LsPyScope *scope, const LsPyNode *node,
                          const LsPyNode *target) {
  LsPyValue callee = ls_py_eval(py, scope, node->child[0]);
  LsPyArg room[ARGUMENTS_ON_STACK];
  LsPyArg keyword_room[ARGUMENTS_ON_STACK / 2];
  LsPyCall call = {
      .py = py,
      .positional = {room, 0, G_N_ELEMENTS(room)},
      .keywords = {keyword_room, 0, G_N_ELEMENTS(keyword_room)},
      .span = ls_py_span(scope, node),
      .node = node,
      .target = target,
      .scope = scope,
  };
  gboolean count_is_known = TRUE;
  LS_EACH (argument, ls_py_children(node, 1))
    count_is_known &= add_arguments(&call, scope, argument);
  py->here = call.span;
  /* A native function gets to see the opaque value, and decides whether that matters. */
  if (!count_is_known && callee.type != &ls_py_native_type)
    callee = ls_py_opaque(py, call.span);
  return invoke(&call, callee);
}

typedef struct {
  LsPyNative native;
  LsPyValue self;
} Native;

LsPyValue ls_py_native(LsPy *py, LsPyNative native, LsPyValue self) {
  Native bound = {native, self};
  return ls_py_object(&ls_py_native_type, ls_arena_copy(py->scratch, &bound, sizeof bound));
}

typedef struct {
  LsPyValue (*function)(LsPyCall *call);
  LsPyCall *call;
  LsPyValue result;
} PureCall;

static void run_pure(LsPy *py G_GNUC_UNUSED, void *data) {
  PureCall *pure = data;
  pure->result = pure->function(pure->call);
}

LsPyValue ls_py_call_purely(LsPyCall *call, LsPyValue (*function)(LsPyCall *call)) {
  PureCall pure = {.function = function, .call = call};
  const LsPyError *error = ls_py_try(call->py, run_pure, &pure);
  if (!error)
    return pure.result;
  /* An error from further in, such as from a function that `map` ran, is not this call's. */
  if (!error->opaque.type || error->diag->span.start != call->span.start)
    ls_py_rethrow(call->py, error);
  return error->opaque;
}

static LsPyValue native_call(LsPyCall *call) {
  const Native *bound = call->self.pointer;
  call->name = bound->native.name;
  call->tag = bound->native.tag;
  call->self = bound->self;
  return bound->native.pure ? ls_py_call_purely(call, bound->native.call)
                            : bound->native.call(call);
}

static const char *native_repr(LsPy *py, LsPyValue self) {
  return ls_format(py->scratch, "<function %s>", ((const Native *)self.pointer)->native.name);
}

const LsPyType ls_py_native_type = {.name = "function", .call = native_call, .repr = native_repr};
