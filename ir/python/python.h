/* An evaluator for the Python that scripts use. It reaches no file, process or network, and works
 * under budgets. A host adds its own names with modules and types:
 *
 *   static const LsPyNative functions[] = {LS_PY_PURE("twice", call_twice, 0), {0}};
 *   ls_py_define_natives(py, ls_py_module(py, "host.tools"), functions);
 *
 * Any module can be imported, and what was not defined in it is opaque. */
#pragma once

#include "ir/python/call.h"
#include "ir/python/dict.h"
#include "ir/python/error.h"

#include <gio/gio.h>

enum {
  LS_PY_MAX_STEPS = 10 * 1000 * 1000, /* statements, calls and items gone through */
  LS_PY_MAX_MEGABYTES = 768,
  LS_PY_MAX_CALL_DEPTH = 1000,
  LS_PY_MAX_NESTING = 1000, /* of brackets, and of indentation */
};

/* Diagnostics and lasting strings go to @arena. @cancellable may be NULL. The evaluator belongs to
 * the calling thread. */
LsPy *ls_py_new(LsArena *arena, GCancellable *cancellable);
void ls_py_free(LsPy *py);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LsPy, ls_py_free)

/* Runs @source as the main script. Returns NULL, or the error that ended it. */
const LsPyError *ls_py_run(LsPy *py, const LsSource *source);

/* What `print` has written. */
const char *ls_py_output(LsPy *py);

LsArena *ls_py_arena(LsPy *py);

/* The arena of values, which ends with the evaluator. */
LsArena *ls_py_scratch(LsPy *py);

/* A host's state, zeroed when first asked for. @key is the address of something of its own. */
void *ls_py_state(LsPy *py, const void *key, gsize size);

/* The operation that is running. Errors are raised there. */
LsSpan ls_py_here(const LsPy *py);
void ls_py_set_here(LsPy *py, LsSpan span);

/* Counts work against the budget, and fails if it is spent or the run is cancelled. */
void ls_py_spend(LsPy *py, gint64 steps);

/* Fails if the C stack is nearly used up. Recursion over the script's data calls this. */
void ls_py_check_stack(LsPy *py);

/* Modules. Dotted names make their parents too. */
typedef struct LsPyModule LsPyModule;
struct LsPyModule {
  const LsPyStr *name;
  LsPyDict members;
  /* Makes a member that is asked for and is not defined, or declines. May be NULL. */
  LsPyValue (*make_member)(LsPy *py, LsPyModule *module, const LsPyStr *name);
};
extern const LsPyType ls_py_module_type;

LsPyModule *ls_py_module(LsPy *py, const char *name);
void ls_py_define(LsPy *py, LsPyModule *module, const char *name, LsPyValue value);
void ls_py_define_natives(LsPy *py, LsPyModule *module, const LsPyNative *natives);

/* The type as a value: calling it runs its `construct` hook, and `isinstance` knows it. */
void ls_py_define_type(LsPy *py, LsPyModule *module, const char *name, const LsPyType *type);

/* The rest is for embedded languages, which walk a function's statements themselves. */
struct LsPyScope {
  LsPyScope *parent;
  const LsSource *source;
  LsPyDict names;            /* a name whose value is absent is not bound */
  LsPyDict owners;           /* the scope of each name that was declared global or nonlocal */
  const LsPyStr *class_name; /* for a class's body, which its functions do not see */
  gboolean is_comprehension;
  LsPyValue doubtful_break; /* the opaque value on which it depends whether a loop was left */
};

LsPyScope *ls_py_scope_new(LsPy *py, LsPyScope *parent);
LsPyScope *ls_py_globals(LsPy *py);

/* Absent if @name is not bound. */
LsPyValue ls_py_lookup(LsPy *py, const LsPyScope *scope, const LsPyStr *name);

LsPyValue ls_py_eval(LsPy *py, LsPyScope *scope, const LsPyNode *node);

/* The same for a value that will be assigned to @target; see ls_py_target_name(). */
LsPyValue ls_py_eval_for(LsPy *py, LsPyScope *scope, const LsPyNode *node, const LsPyNode *target);

/* Parses and runs the source of @scope. */
void ls_py_run_in(LsPy *py, LsPyScope *scope);

/* Runs a statement that does not leave by `return`, `break` or `continue`. */
void ls_py_execute(LsPy *py, LsPyScope *scope, const LsPyNode *statement);

/* Calls @observer after each statement of a suite that runs to its end. */
typedef void (*LsPyObserver)(LsPy *py, const LsPyScope *scope, const LsPyNode *statement,
                             void *data);
void ls_py_observe(LsPy *py, LsPyObserver observer, void *data);

/* One value for each child of @target, a TUPLE or a LIST. */
LsPyValues ls_py_unpack(LsPy *py, const LsPyNode *target, LsPyValue value);

static inline LsSpan ls_py_span(const LsPyScope *scope, const LsPyNode *node) {
  return (LsSpan){scope->source, node->start, node->end};
}

/* While this is on, `and`, `or`, `not` and `if`-`else` build on symbolic values instead of asking
 * for their truth. It is off within any Python function that is called. Returns the old setting. */
gboolean ls_py_set_symbolic(LsPy *py, gboolean symbolic);
gboolean ls_py_is_symbolic(const LsPy *py);

/* The members that a class's body defined, or NULL if @value is no class. */
const LsPyDict *ls_py_class_members(LsPyValue value);
