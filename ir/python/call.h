/* Calls, as a native function sees them, and calls from C into the script. */
#pragma once

#include "ir/python/ast.h"

typedef struct {
  const LsPyStr *keyword; /* NULL if positional */
  LsPyValue value;
  LsSpan span; /* of the value's text; of the whole `*items` for a value that came out of one */
} LsPyArg;
typedef LS_LIST(LsPyArg) LsPyArgs;

typedef struct LsPyScope LsPyScope;

/* It lives on the stack, with its lists. */
struct LsPyCall {
  LsPy *py;
  const char *name; /* of the native function */
  int tag;          /* from its row */
  LsPyValue self;   /* a method's object, or the value whose `call` hook runs */
  LsPyArgs positional, keywords;
  LsSpan span;            /* from the callee to the closing bracket */
  const LsPyNode *node;   /* the CALL in span.source; NULL for a call from C */
  const LsPyNode *target; /* what the result is assigned to, or NULL */
  const LsPyScope *scope; /* where it stands; NULL for a call from C */
};

/* Binds the arguments as Python would, into one `LsPyValue *` for each word of @signature:
 *
 *   ls_py_bind(call, "shape dtype? name?", &shape, &dtype, &name);
 *
 * A parameter with `?` is absent if left out. A NULL pointer drops the value. A last word `...`
 * takes no pointer, and lets further arguments pass. */
void ls_py_bind(const LsPyCall *call, const char *signature, ...);

/* The argument at @position (-1 for none) or with @keyword (or NULL); NULL if there is none. */
const LsPyArg *ls_py_argument(const LsPyCall *call, int position, const char *keyword);

/* The value of a keyword argument, or absent. */
LsPyValue ls_py_keyword(const LsPyCall *call, const char *keyword);

/* The values of the positional arguments from @first on. */
LsPyValues ls_py_rest(const LsPyCall *call, int first);

/* The name that the result gets in `x = f()`, or that its item @index gets in `x, y = f()`.
 * It is lasting. */
const char *ls_py_target_name(const LsPyCall *call, int index, const char *fallback);

LsPyValue ls_py_call(LsPy *py, LsPyValue callee, LsPyValues arguments);

/* Calls @callee with the arguments of @call. */
LsPyValue ls_py_forward(const LsPyCall *call, LsPyValue callee);

/* A function value that keeps a copy of @native. @self may be absent. */
LsPyValue ls_py_native(LsPy *py, LsPyNative native, LsPyValue self);

/* The same for the row of @table that has @name; absent if there is none, or no table. */
LsPyValue ls_py_find_native(LsPy *py, const LsPyNative *table, const LsPyStr *name, LsPyValue self);

/* A `def` or a `lambda`. */
typedef struct {
  const LsPyNode *node;
  LsPyScope *scope;    /* where it was defined */
  LsPyValues defaults; /* one for each parameter; absent where there is none */
} LsPyFunction;

extern const LsPyType ls_py_function_type, ls_py_native_type;

/* The parameters that a call from C can fill by position. */
typedef struct {
  LsStrings names; /* lasting */
  int n_required;
  const char *star; /* the name of `*indices`, or NULL */
} LsPySignature;

/* FALSE if @callee is not a function or method written in Python. */
gboolean ls_py_signature(LsPy *py, LsPyValue callee, LsPySignature *signature);

/* A new scope under @parent with @function's parameters bound to the arguments of @call. */
LsPyScope *ls_py_bind_parameters(const LsPyCall *call, const LsPyFunction *function,
                                 LsPyScope *parent);
