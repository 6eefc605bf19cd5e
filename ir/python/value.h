/* Python values. A value is a type and one word, and all its behaviour is in the type's hooks, so
 * a host's types stand level with the built-in ones. Whatever takes an LsPy may raise (error.h). */
#pragma once

#include "ir/core/list.h"
#include "ir/core/source.h"

typedef struct LsPy LsPy;
typedef struct LsPyCall LsPyCall;
typedef struct LsPyType LsPyType;

/* Every string is interned, so equal strings are one pointer. */
typedef struct {
  guint32 length, hash;
  int token;           /* the token of a keyword, else 0 */
  const char *lasting; /* see ls_py_lasting() */
  char text[];
} LsPyStr;

typedef struct {
  const LsPyType *type;
  union {
    gint64 integer; /* bool too */
    double real;
    const LsPyStr *str;
    const void *pointer;
    void *object; /* the same, for things that change */
  };
} LsPyValue;
typedef LS_LIST(LsPyValue) LsPyValues;

/* No value at all: an argument left out, the end of an iteration, a hook's "not mine". */
#define LS_PY_ABSENT ((LsPyValue){0})
#define LS_PY_NONE ((LsPyValue){.type = &ls_py_none_type})

typedef enum {
  LS_PY_ADD,
  LS_PY_SUB,
  LS_PY_MUL,
  LS_PY_DIV,
  LS_PY_FLOORDIV,
  LS_PY_MOD,
  LS_PY_POW,
  LS_PY_MATMUL,
  LS_PY_SHIFT_LEFT,
  LS_PY_SHIFT_RIGHT,
  LS_PY_BIT_AND,
  LS_PY_BIT_OR,
  LS_PY_BIT_XOR,
  LS_PY_EQ,
  LS_PY_NE,
  LS_PY_LT,
  LS_PY_LE,
  LS_PY_GT,
  LS_PY_GE,
  LS_PY_IS, /* these four never reach a hook */
  LS_PY_IS_NOT,
  LS_PY_IN,
  LS_PY_NOT_IN,
  LS_PY_AND, /* these three reach only the hooks of types that have `choose` */
  LS_PY_OR,
  LS_PY_NOT,
  LS_PY_NEGATE,
  LS_PY_PLUS,
  LS_PY_INVERT,
  LS_PY_ABS,
} LsPyOp;

/* A function written in C. Tables of them end with `{0}`. */
typedef struct {
  const char *name;
  LsPyValue (*call)(LsPyCall *call);
  int tag; /* tells apart the rows that share a function */
  /* It only computes a value. If it needs to look into an opaque one, its result is opaque too;
   * in other functions that is an error. */
  gboolean pure;
} LsPyNative;
#define LS_PY_NATIVE(name, call, tag)                                                              \
  { (name), (call), (tag), FALSE }
#define LS_PY_PURE(name, call, tag)                                                                \
  { (name), (call), (tag), TRUE }

/* Every hook may be NULL. One that returns a value may return LS_PY_ABSENT to decline, and the
 * evaluator then raises the error that Python would. Values are equal and hash by their word
 * unless `binary` says otherwise. */
struct LsPyType {
  const char *name;
  const LsPyNative *methods;
  const LsPyNative *statics;   /* attributes of the type itself */
  gboolean is_partly_modelled; /* an attribute that it lacks is opaque, not an error */
  LsPyValue (*construct)(LsPyCall *call);
  gboolean constructs_purely;                /* see LsPyNative */
  gboolean (*has_instance)(LsPyValue value); /* for `isinstance`, if not just its own values */
  LsPyValue (*call)(LsPyCall *call);
  LsPyValue (*attribute)(LsPy *py, LsPyValue self, const LsPyStr *name); /* before `methods` */
  void (*set_attribute)(LsPy *py, LsPyValue self, const LsPyStr *name, LsPyValue value);
  LsPyValue (*item)(LsPy *py, LsPyValue self, LsPyValue key);
  void (*set_item)(LsPy *py, LsPyValue self, LsPyValue key, LsPyValue value);
  void (*delete_item)(LsPy *py, LsPyValue self, LsPyValue key);
  /* Tried for the type of @a, then for that of @b. */
  LsPyValue (*binary)(LsPy *py, LsPyOp op, LsPyValue a, LsPyValue b);
  LsPyValue (*unary)(LsPy *py, LsPyOp op, LsPyValue self);
  /* `then if self else otherwise` for a symbolic value, used where ls_py_is_symbolic(). */
  LsPyValue (*choose)(LsPy *py, LsPyValue self, LsPyValue then, LsPyValue otherwise);
  /* The value that this one stands for in arithmetic and conversions. */
  LsPyValue (*operand)(LsPy *py, LsPyValue self);
  LsPyValue (*index)(LsPy *py, LsPyValue self); /* as an int, where Python needs one */
  /* @cursor starts at 0 and is the hook's own. */
  LsPyValue (*next)(LsPy *py, LsPyValue self, gint64 *cursor);
  gint64 (*length)(LsPy *py, LsPyValue self);
  gboolean (*contains)(LsPy *py, LsPyValue self, LsPyValue item);
  gboolean (*truth)(LsPy *py, LsPyValue self);
  const char *(*repr)(LsPy *py, LsPyValue self);
  /* The value was passed to a call that is not modelled. */
  void (*escapes)(LsPy *py, LsPyValue self, const LsPyCall *call);
};

extern const LsPyType ls_py_none_type, ls_py_ellipsis_type, ls_py_bool_type, ls_py_int_type,
    ls_py_wide_type, ls_py_float_type, ls_py_str_type, ls_py_tuple_type, ls_py_list_type,
    ls_py_dict_type, ls_py_set_type, ls_py_range_type, ls_py_slice_type, ls_py_iterator_type,
    ls_py_type_type, ls_py_opaque_type;

/* What a slice points to. The parts that were left out are None. */
typedef struct {
  LsPyValue start, stop, step;
} LsPySlice;

/* Integers beyond 64 bits have ls_py_wide_type and point to one of these. */
typedef __int128 LsPyWide __attribute__((aligned(8)));

static inline LsPyValue ls_py_bool(gboolean value) {
  return (LsPyValue){.type = &ls_py_bool_type, .integer = value != 0};
}

static inline LsPyValue ls_py_int(gint64 value) {
  return (LsPyValue){.type = &ls_py_int_type, .integer = value};
}

static inline LsPyValue ls_py_float(double value) {
  return (LsPyValue){.type = &ls_py_float_type, .real = value};
}

static inline LsPyValue ls_py_object(const LsPyType *type, const void *pointer) {
  return (LsPyValue){.type = type, .pointer = pointer};
}

/* Neither absent nor None. */
static inline gboolean ls_py_given(LsPyValue value) {
  return value.type && value.type != &ls_py_none_type;
}

/* An int of up to 64 bits, or a bool. */
static inline gboolean ls_py_is_int(LsPyValue value) {
  return value.type == &ls_py_int_type || value.type == &ls_py_bool_type;
}

/* A tuple or a list. Both point to an LsPyValues. */
static inline gboolean ls_py_is_sequence(LsPyValue value) {
  return value.type == &ls_py_tuple_type || value.type == &ls_py_list_type;
}

static inline gboolean ls_py_is_opaque(LsPyValue value) {
  return value.type == &ls_py_opaque_type;
}

static inline gboolean ls_py_same(LsPyValue a, LsPyValue b) {
  return a.type == b.type && a.integer == b.integer;
}

static inline gboolean ls_py_str_is(const LsPyStr *str, const char *text) {
  return g_str_equal(str->text, text);
}

const LsPyStr *ls_py_intern(LsPy *py, const char *text, gsize length);
const LsPyStr *ls_py_name(LsPy *py, const char *text);
LsPyValue ls_py_str(LsPy *py, const char *text);

/* The text in the arena that outlives the evaluator, as IR nodes need it. */
const char *ls_py_lasting(LsPy *py, const LsPyStr *str);

/* These copy @items. */
LsPyValue ls_py_tuple(LsPy *py, LsPyValues items);
LsPyValue ls_py_list(LsPy *py, LsPyValues items);

/* The result of something that is not modelled, standing for the text at @origin. Whatever is
 * computed from an opaque value is opaque. */
LsPyValue ls_py_opaque(LsPy *py, LsSpan origin);
LsSpan ls_py_opaque_origin(LsPyValue opaque);

/* Conversions raise TypeError, or report that the script depends on an opaque value. */
gint64 ls_py_to_int(LsPy *py, LsPyValue value);
double ls_py_to_float(LsPy *py, LsPyValue value);
const LsPyStr *ls_py_to_str(LsPy *py, LsPyValue value);
const char *ls_py_to_text(LsPy *py, LsPyValue value); /* lasting */
LsPyValues ls_py_to_items(LsPy *py, LsPyValue iterable);

/* The items of a tuple or list; any other value alone. */
LsPyValues ls_py_spread(LsPy *py, LsPyValue value);

/* Python's operations. */
LsPyValue ls_py_operand(LsPy *py, LsPyValue value);
LsPyValue ls_py_binary(LsPy *py, LsPyOp op, LsPyValue a, LsPyValue b);
LsPyValue ls_py_unary(LsPy *py, LsPyOp op, LsPyValue value);
gboolean ls_py_equal(LsPy *py, LsPyValue a, LsPyValue b);
gboolean ls_py_truth(LsPy *py, LsPyValue value);
gint64 ls_py_length(LsPy *py, LsPyValue value);
LsPyValue ls_py_next(LsPy *py, LsPyValue iterable, gint64 *cursor);
LsPyValue ls_py_item(LsPy *py, LsPyValue value, LsPyValue key);
void ls_py_set_item(LsPy *py, LsPyValue value, LsPyValue key, LsPyValue item);
LsPyValue ls_py_attribute(LsPy *py, LsPyValue value, const LsPyStr *name);
LsPyValue ls_py_find_attribute(LsPy *py, LsPyValue value, const LsPyStr *name); /* or absent */
void ls_py_set_attribute(LsPy *py, LsPyValue value, const LsPyStr *name, LsPyValue attribute);
const char *ls_py_repr(LsPy *py, LsPyValue value);
const LsPyStr *ls_py_show(LsPy *py, LsPyValue value); /* str(value) */

const char *ls_py_type_name(LsPyValue value);
const char *ls_py_op_symbol(LsPyOp op);
