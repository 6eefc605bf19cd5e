/* Errors. Raising one does not return: it jumps to the nearest ls_py_try(). So code that calls into
 * the evaluator keeps its memory in arenas, and holds no lock and nothing under g_autoptr. */
#pragma once

#include "ir/core/diag.h"
#include "ir/python/value.h"

typedef struct {
  LsDiag *diag;
  LsPyValue exception; /* what `except` sees; absent if the script cannot catch it */
  LsPyValue opaque;    /* set if all that is wrong is that this value is not known */
} LsPyError;

/* Runs @body. Returns NULL, or the error that ended it. */
const LsPyError *ls_py_try(LsPy *py, void (*body)(LsPy *py, void *data), void *data);

G_NORETURN void ls_py_rethrow(LsPy *py, const LsPyError *error);

/* A Python exception, such as "TypeError", at ls_py_here(). */
G_NORETURN void ls_py_raise(LsPy *py, const char *exception, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* The same with a diagnostic of the host's own. If @exception is NULL, no script can catch it. */
G_NORETURN void ls_py_throw(LsPy *py, const char *exception, LsDiag *diag);

/* A diagnostic with @code at ls_py_here(), which no script can catch. */
G_NORETURN void ls_py_fail(LsPy *py, const char *code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* @value is not what was @wanted, such as "an integer"; or it is opaque. */
G_NORETURN void ls_py_expected(LsPy *py, const char *wanted, LsPyValue value);

/* Whether a `try` around the running code has a handler for @exception. */
gboolean ls_py_would_catch(LsPy *py, const char *exception);

/* The class of that name, made under @base if it is new. */
LsPyValue ls_py_exception_class(LsPy *py, const char *name, const char *base);

/* The branches of a condition on an opaque value are all tried out, to see what depends on it.
 * A host calls this before it does something that matters; it fails within such a branch. */
void ls_py_require_certain(LsPy *py, const char *what);
