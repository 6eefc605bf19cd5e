/* What the files of the evaluator share. */
#pragma once

#include "ir/python/python.h"

#include <string.h>

/* A call of a Python function. */
typedef struct LsPyFrame LsPyFrame;
struct LsPyFrame {
  LsPyFrame *caller;
  int depth;
  const LsPyFunction *function;
  LsPyValue first_argument; /* for super() */
  LsSpan call_site;
  LsPyValue result;
  LsPyValue doubt; /* the opaque value on which it depends whether it returned earlier */
  LsPyValues yielded;
};

/* A `try` or a `with` whose body is running. */
typedef struct LsPyGuard LsPyGuard;
struct LsPyGuard {
  const LsPyGuard *outer;
  const LsPyNode *statement;
  LsPyScope *scope;
  LsPyValue suppressed; /* the classes that a `with` swallows, if that is known */
};

/* The state that an error puts back as it was at ls_py_try(). */
typedef struct {
  struct LsPyLanding *landing;
  LsPyFrame *frame;
  const LsPyGuard *guard;
  const LsPyError *handling; /* within `except` */
  LsPyValue doubt;           /* the opaque value on which it depends whether this code runs */
  gboolean symbolic;
} LsPyContext;

typedef struct {
  const void *key;
  void *state;
} LsPyHostState;

/* Text under construction, in the scratch arena. */
typedef LS_LIST(char) LsPyText;

struct LsPy {
  LsArena *arena, *scratch;
  GCancellable *cancellable;
  LsSpan here;
  LsPyContext context;
  const LsPyError *raised;

  gint64 steps, next_checkpoint;
  gint64 bytes_granted; /* up to which the address space is known to have room */
  const char *stack_base;

  const LsPyStr **strings; /* the table of interned strings */
  guint n_strings, strings_mask;

  LsPyDict modules, exception_classes;
  LsPyModule *builtins;
  LsPyScope *globals;
  gboolean imported_unknown_names; /* by `from unknown import *` */
  LS_LIST(LsPyHostState) host_states;
  LsPyText output;
  LsPyObserver observer;
  void *observer_data;
};

/* Fails unless @count items of @size bytes fit in the memory budget. */
void ls_py_reserve(LsPy *py, gint64 count, gsize size);

LsPyValue ls_py_import(LsPy *py, const char *name);
void ls_py_bind_name(LsPy *py, LsPyScope *scope, const LsPyStr *name, LsPyValue value);
G_NORETURN void ls_py_raise_unbound(LsPy *py, const LsPyScope *scope, const LsPyStr *name);
G_NORETURN void ls_py_raise_value(LsPy *py, LsPyValue exception);
gboolean ls_py_handler_matches(LsPy *py, LsPyScope *scope, const LsPyNode *handler,
                               LsPyValue exception_class);

/* Statements. */
typedef enum {
  LS_PY_FLOW_NEXT,
  LS_PY_FLOW_BREAK,
  LS_PY_FLOW_CONTINUE,
  LS_PY_FLOW_RETURN,
} LsPyFlow;

LsPyFlow ls_py_exec(LsPy *py, LsPyScope *scope, const LsPyNode *statement);
LsPyFlow ls_py_exec_try(LsPy *py, LsPyScope *scope, const LsPyNode *statement);
LsPyFlow ls_py_exec_with(LsPy *py, LsPyScope *scope, const LsPyNode *statement);
void ls_py_exec_in_doubt(LsPy *py, LsPyScope *scope, const LsPyNode *suite, LsPyValue opaque);
void ls_py_assign(LsPy *py, LsPyScope *scope, const LsPyNode *target, LsPyValue value);

/* What a container takes in for @value; see ls_py_exec_in_doubt(). */
static inline LsPyValue ls_py_stored(const LsPy *py, LsPyValue value) {
  return py->context.doubt.type ? py->context.doubt : value;
}

/* What `contextlib.suppress` gives. It points to a tuple's items: the classes. */
extern const LsPyType ls_py_suppressor_type;

/* Calls and classes. */
LsPyValue ls_py_eval_call(LsPy *py, LsPyScope *scope, const LsPyNode *node, const LsPyNode *target);
LsPyValue ls_py_call_purely(LsPyCall *call, LsPyValue (*function)(LsPyCall *call));
LsPyValue ls_py_function_new(LsPy *py, LsPyScope *scope, const LsPyNode *node);
LsPyValue ls_py_forward_to_method(const LsPyCall *call, LsPyValue function, LsPyValue self);
LsPyValue ls_py_method_new(LsPy *py, LsPyValue function, LsPyValue self);
LsPyValue ls_py_class_new(LsPy *py, const LsPyStr *name, LsPyValues bases, LsPyDict members);
gboolean ls_py_is_subclass(LsPyValue class_value, LsPyValue base); /* or a tuple of bases */
LsPyValue ls_py_type_of(LsPyValue value);
const LsPyStr *ls_py_class_name(LsPyValue class_value);  /* NULL for a native type */
LsPyValue ls_py_instance_str(LsPy *py, LsPyValue value); /* absent if it has none of its own */

/* Numbers. */
LsPyValue ls_py_wide(LsPy *py, LsPyWide value);
gboolean ls_py_is_integer(LsPyValue value);
LsPyWide ls_py_to_wide(LsPy *py, LsPyValue value);
LsPyValue ls_py_truncate(LsPy *py, double real);
LsPyValue ls_py_parse_int(LsPy *py, const char *text, gsize length, int base); /* or absent */
const char *ls_py_digits(LsPy *py, LsPyWide value, int base);                  /* without a sign */
gboolean ls_py_order_holds(LsPyOp comparison, int order);

static inline gboolean ls_py_is_comparison(LsPyOp op) {
  return op >= LS_PY_EQ && op <= LS_PY_GE;
}

/* Text. */
void ls_py_append(LsPy *py, LsPyText *text, const char *more, gssize length);
LsPyValue ls_py_finish(LsPy *py, LsPyText text);
LsPyValue ls_py_substring(LsPy *py, const char *start, const char *end);
LsPyValue ls_py_format(LsPy *py, LsPyValue value, const char *spec);
LsPyValue ls_py_convert_field(LsPy *py, LsPyValue value, char conversion);
LsPyValue ls_py_percent_format(LsPy *py, const char *format, LsPyValue values);
LsPyValue ls_py_str_format(LsPyCall *call);
extern const LsPyNative ls_py_str_methods[];

/* Sequences. These three take over @items. */
LsPyValue ls_py_sequence(LsPy *py, const LsPyType *type, LsPyValues items);
LsPyValue ls_py_iterator(LsPy *py, LsPyValues items);
LsPyValue ls_py_set(LsPy *py, LsPyValues items);

void ls_py_push(LsPy *py, LsPyValues *items, LsPyValue item);
void ls_py_extend(LsPy *py, LsPyValues *items, LsPyValue iterable);
void ls_py_sort(const LsPyCall *call, LsPyValues items);
LsPyValue ls_py_accumulate(LsPyCall *call); /* `sum` or `prod`: the tag is the operator */
LsPyValue ls_py_defaultdict(LsPyCall *call);
const char *ls_py_repr_items(LsPy *py, const char *open, LsPyValues items, const char *close);

/* The positions that a range or a slice selects. */
typedef struct {
  gint64 start, step, count;
} LsPyStride;

LsPyStride ls_py_resolve_slice(LsPy *py, const LsPySlice *slice, gint64 length);
gint64 ls_py_resolve_index(LsPy *py, LsPyValue sequence, LsPyValue index, gint64 length);

/* Setting up. */
void ls_py_define_keywords(LsPy *py);
void ls_py_define_builtins(LsPy *py);
void ls_py_define_classes(LsPy *py);
void ls_py_define_math(LsPy *py);
void ls_py_define_library(LsPy *py);
