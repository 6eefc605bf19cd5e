/* Raising and catching. All memory is in arenas, so an error can simply jump. */
#include "ir/core/fence.h"
#include "ir/python/private.h"

#include <setjmp.h>

enum {
  MAX_CALLERS_NOTED = 3,
  MAX_QUOTED_CHARACTERS = 60,
};

struct LsPyLanding {
  jmp_buf place;
};

const LsPyError *ls_py_try(LsPy *py, void (*body)(LsPy *py, void *data), void *data) {
  struct LsPyLanding landing;
  const LsPyContext before = py->context;
  if (!before.landing)
    py->next_checkpoint = 0;
  py->context.landing = &landing;
  LsFence *const fence = ls_fence_take_down();
  if (setjmp(landing.place) == 0) {
    body(py, data);
    py->raised = NULL;
  }
  ls_fence_put_back(fence);
  py->context = before;
  if (!before.landing)
    py->next_checkpoint = G_MAXINT64;
  return py->raised;
}

void ls_py_rethrow(LsPy *py, const LsPyError *error) {
  g_assert(py->context.landing);
  py->raised = error;
  longjmp(py->context.landing->place, 1);
}

static G_NORETURN void throw_new(LsPy *py, LsPyError error) {
  int n_noted = 0;
  int last_line = py->context.frame ? ls_span_position(error.diag->span).line : 0;
  for (const LsPyFrame *frame = py->context.frame; frame && n_noted++ < MAX_CALLERS_NOTED;
       frame = frame->caller) {
    int line = ls_span_position(frame->call_site).line;
    if (line != last_line)
      ls_diag_note(py->arena, error.diag, "called from line %d", line);
    last_line = line;
  }
  ls_py_rethrow(py, ls_arena_copy(py->scratch, &error, sizeof error));
}

static LsPyValue exception_new(LsPy *py, const char *exception, const char *message) {
  return ls_py_call(py, ls_py_exception_class(py, exception, "Exception"),
                    LS_LIST_OF(LsPyValues, ls_py_str(py, message)));
}

void ls_py_throw(LsPy *py, const char *exception, LsDiag *diag) {
  LsPyError error = {.diag = diag};
  if (exception)
    error.exception = exception_new(py, exception, diag->message);
  throw_new(py, error);
}

void ls_py_raise_value(LsPy *py, LsPyValue exception) {
  LsSpan span = py->here;
  const char *name = ls_py_type_name(exception);
  const char *message = ls_py_show(py, exception)->text;
  const char *code = g_str_equal(name, "NameError") ? "input/unknown-name" : "input/exception";
  LsDiag *diag = ls_diag_new(py->arena, code, span, "%s%s%s", name, *message ? ": " : "", message);
  throw_new(py, (LsPyError){.diag = diag, .exception = exception});
}

void ls_py_raise(LsPy *py, const char *exception, const char *format, ...) {
  va_list args;
  va_start(args, format);
  const char *message = ls_vformat(py->scratch, format, args);
  va_end(args);
  ls_py_raise_value(py, exception_new(py, exception, message));
}

void ls_py_fail(LsPy *py, const char *code, const char *format, ...) {
  va_list args;
  va_start(args, format);
  LsDiag *diag = ls_diag_newv(py->arena, code, py->here, format, args);
  va_end(args);
  throw_new(py, (LsPyError){.diag = diag});
}

/* The start of the text that an opaque value stands for. */
static const char *quote_origin(LsPy *py, LsPyValue opaque) {
  LsSpan origin = ls_py_opaque_origin(opaque);
  const char *text = ls_span_text(py->scratch, origin);
  const char *end = text;
  for (int i = 0; i < MAX_QUOTED_CHARACTERS && *end && *end != '\n'; i++)
    end = g_utf8_next_char(end);
  return ls_format(py->scratch, "`%.*s%s` (line %d)", (int)(end - text), text, *end ? "…" : "",
                   ls_span_position(origin).line);
}

static G_NORETURN void throw_unknown(LsPy *py, const char *what, LsPyValue opaque) {
  LsDiag *diag = ls_diag_new(py->arena, "input/unsupported", py->here,
                             "%s depends on %s, which Loopscope does not evaluate", what,
                             quote_origin(py, opaque));
  ls_diag_note(py->arena, diag, "write the value out in the script");
  throw_new(py, (LsPyError){.diag = diag, .opaque = opaque});
}

void ls_py_expected(LsPy *py, const char *wanted, LsPyValue value) {
  if (ls_py_is_opaque(value))
    throw_unknown(py, "this", value);
  ls_py_raise(py, "TypeError", "expected %s, not `%s`", wanted, ls_py_type_name(value));
}

void ls_py_require_certain(LsPy *py, const char *what) {
  if (py->context.doubt.type)
    throw_unknown(py, ls_format(py->scratch, "whether %s runs", what), py->context.doubt);
}

/* Whether one slip of the hand turns @a into @b: a letter added, dropped, changed or swapped. */
static gboolean is_near_miss(const char *a, const char *b) {
  for (; *a && *a == *b; a++)
    b++;
  if (!*a || !*b)
    return strlen(a) + strlen(b) == 1;
  gboolean swapped = a[0] == b[1] && a[1] == b[0] && g_str_equal(a + 2, b + 2);
  return swapped || g_str_equal(a + 1, b + 1) || g_str_equal(a + 1, b) || g_str_equal(a, b + 1);
}

void ls_py_raise_unbound(LsPy *py, const LsPyScope *scope, const LsPyStr *name) {
  /* Any short name is near any other. */
  for (; scope && name->length > 2; scope = scope->parent)
    LS_EACH (entry, scope->names.entries)
      if (entry.value.type && is_near_miss(entry.key.str->text, name->text))
        ls_py_raise(py, "NameError", "name `%s` is not defined; did you mean `%s`?", name->text,
                    entry.key.str->text);
  ls_py_raise(py, "NameError", "name `%s` is not defined", name->text);
}

gboolean ls_py_handler_matches(LsPy *py, LsPyScope *scope, const LsPyNode *handler,
                               LsPyValue exception_class) {
  return !handler->child[0] ||
         ls_py_is_subclass(exception_class, ls_py_eval(py, scope, handler->child[0]));
}

gboolean ls_py_would_catch(LsPy *py, const char *exception) {
  LsPyValue exception_class = ls_py_exception_class(py, exception, "Exception");
  LsSpan here = py->here;
  gboolean caught = FALSE;
  for (const LsPyGuard *guard = py->context.guard; guard && !caught; guard = guard->outer) {
    caught = ls_py_is_subclass(exception_class, guard->suppressed);
    LS_EACH (handler, ls_py_children(guard->statement, 3))
      caught = caught || ls_py_handler_matches(py, guard->scope, handler, exception_class);
  }
  py->here = here;
  return caught;
}
