/* Statements that catch errors: `try`, `with`, and suites that are only tried out. */
#include "ir/python/private.h"

typedef struct {
  LsPyScope *scope;
  const LsPyNode *node;
  LsPyContext context; /* to run in */
  LsPyFlow flow;
} Attempt;

static void run_attempt(LsPy *py, void *data) {
  Attempt *attempt = data;
  attempt->context.landing = py->context.landing;
  py->context = attempt->context;
  attempt->flow = ls_py_exec(py, attempt->scope, attempt->node);
}

/* Returns NULL, or an error that the script can see. */
static const LsPyError *attempt_suite(LsPy *py, Attempt *attempt) {
  const LsPyError *error = ls_py_try(py, run_attempt, attempt);
  if (error && !error->exception.type)
    ls_py_rethrow(py, error);
  return error;
}

static const LsPyError *handle(LsPy *py, const LsPyNode *statement, Attempt *attempt,
                               const LsPyError *error) {
  LS_EACH (handler, ls_py_children(statement, 3)) {
    if (!ls_py_handler_matches(py, attempt->scope, handler, ls_py_type_of(error->exception)))
      continue;
    if (handler->name)
      ls_py_bind_name(py, attempt->scope, handler->name, error->exception);
    attempt->node = handler->child[1];
    attempt->context.handling = error;
    return attempt_suite(py, attempt);
  }
  return error;
}

LsPyFlow ls_py_exec_try(LsPy *py, LsPyScope *scope, const LsPyNode *statement) {
  LsPyGuard guard = {py->context.guard, statement, scope, LS_PY_ABSENT};
  Attempt attempt = {.scope = scope, .node = statement->child[0], .context = py->context};
  attempt.context.guard = &guard;
  const LsPyError *error = attempt_suite(py, &attempt);
  attempt.context.guard = guard.outer;
  if (error) {
    error = handle(py, statement, &attempt, error);
  } else if (statement->child[1] && attempt.flow == LS_PY_FLOW_NEXT) {
    attempt.node = statement->child[1];
    error = attempt_suite(py, &attempt);
  }
  if (statement->child[2]) {
    LsPyFlow flow = ls_py_exec(py, scope, statement->child[2]);
    if (flow != LS_PY_FLOW_NEXT)
      return flow;
  }
  if (error)
    ls_py_rethrow(py, error);
  return attempt.flow;
}

static LsPyValue call_method(LsPy *py, LsPyValue object, const char *name, LsPyValues arguments) {
  return ls_py_call(py, ls_py_attribute(py, object, ls_py_name(py, name)), arguments);
}

LsPyFlow ls_py_exec_with(LsPy *py, LsPyScope *scope, const LsPyNode *statement) {
  LsPyValue manager = ls_py_eval(py, scope, statement->child[0]);
  py->here = ls_py_span(scope, statement->child[0]);
  /* A generator under `@contextmanager` has run already; it gives what it yielded. */
  gboolean is_generator = manager.type == &ls_py_iterator_type;
  LsPyValue entered = is_generator ? ls_py_next(py, manager, &(gint64){0})
                                   : call_method(py, manager, "__enter__", (LsPyValues){0});
  if (statement->child[2])
    ls_py_assign(py, scope, statement->child[2], entered.type ? entered : LS_PY_NONE);
  if (is_generator || ls_py_is_opaque(manager))
    return ls_py_exec(py, scope, statement->child[1]);

  LsPyGuard guard = {py->context.guard, statement, scope, LS_PY_ABSENT};
  if (manager.type == &ls_py_suppressor_type)
    guard.suppressed = ls_py_object(&ls_py_tuple_type, manager.pointer);
  Attempt attempt = {.scope = scope, .node = statement->child[1], .context = py->context};
  attempt.context.guard = &guard;
  const LsPyError *error = attempt_suite(py, &attempt);
  LsPyValue exception = error ? error->exception : LS_PY_NONE;
  LsPyValue exception_class = error ? ls_py_type_of(exception) : LS_PY_NONE;
  py->here = ls_py_span(scope, statement->child[0]);
  LsPyValue swallowed = call_method(py, manager, "__exit__",
                                    LS_LIST_OF(LsPyValues, exception_class, exception, LS_PY_NONE));
  if (error && (ls_py_is_opaque(swallowed) || !ls_py_truth(py, swallowed)))
    ls_py_rethrow(py, error);
  return attempt.flow;
}

/* It is not known whether @suite runs. So it runs, and all that it stores becomes @opaque. An
 * exception or a bare `return` is taken for a guard that does not fire. */
void ls_py_exec_in_doubt(LsPy *py, LsPyScope *scope, const LsPyNode *suite, LsPyValue opaque) {
  ls_py_spend(py, scope->names.entries.len);
  __typeof__(scope->names.entries) before = ls_list_copy(py->scratch, scope->names.entries);
  Attempt attempt = {.scope = scope, .node = suite, .context = py->context};
  attempt.context.doubt = opaque;
  attempt_suite(py, &attempt);

  for (int i = 0; i < scope->names.entries.len; i++) {
    LsPyValue *value = &scope->names.entries.items[i].value;
    if (i >= before.len || !ls_py_same(*value, before.items[i].value))
      *value = opaque;
  }
  LsPyFrame *frame = py->context.frame;
  if (attempt.flow == LS_PY_FLOW_BREAK)
    scope->doubtful_break = opaque;
  else if (attempt.flow == LS_PY_FLOW_RETURN && frame && ls_py_given(frame->result))
    frame->doubt = opaque;
}
