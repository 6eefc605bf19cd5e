/* Expressions: immutable trees. Constructors here build exactly what they are given;
 * ir/core/fold.h has the ones that match types and fold constants. */
#pragma once

#include "ir/core/id.h"
#include "ir/core/type.h"

typedef struct LsExpr LsExpr;
typedef struct LsBuffer LsBuffer;
typedef struct LsReduction LsReduction;
typedef LS_LIST(const LsExpr *) LsExprs;

/* An expression of kind LS_EXPR_VAR. Its identity is the pointer, not the name. */
typedef LsExpr LsVar;

typedef enum {
  LS_EXPR_INT,    /* value; booleans too */
  LS_EXPR_FLOAT,  /* real */
  LS_EXPR_STRING, /* name */
  LS_EXPR_VAR,    /* name, id */

  /* Binary: a and b have one type. */
  LS_EXPR_ADD,
  LS_EXPR_SUB,
  LS_EXPR_MUL,
  LS_EXPR_DIV, /* integers truncate */
  LS_EXPR_MOD, /* takes the sign of a */
  LS_EXPR_FLOORDIV,
  LS_EXPR_FLOORMOD,
  LS_EXPR_MIN,
  LS_EXPR_MAX,
  LS_EXPR_EQ,
  LS_EXPR_NE,
  LS_EXPR_LT,
  LS_EXPR_LE,
  LS_EXPR_GT,
  LS_EXPR_GE,
  LS_EXPR_AND,
  LS_EXPR_OR,

  LS_EXPR_NOT,          /* a */
  LS_EXPR_CAST,         /* a */
  LS_EXPR_SELECT,       /* args: condition, then, else; may evaluate both sides */
  LS_EXPR_IF_THEN_ELSE, /* as SELECT, but evaluates only the side taken */
  LS_EXPR_LOAD,         /* buffer; args are the indices */
  LS_EXPR_CALL,         /* name as after "T.", such as "exp" or "call_extern"; args */
  LS_EXPR_LET,          /* args: variable, value, body */
  LS_EXPR_RAMP,         /* a is the base, b the stride; the type has the lanes */
  LS_EXPR_BROADCAST,    /* a; the type has the lanes */
  LS_EXPR_REDUCE,       /* reduction; args: the sources, then the condition */

  /* Values of annotations and of arguments to calls. */
  LS_EXPR_LIST,   /* args */
  LS_EXPR_DICT,   /* args: key, value, key, value... */
  LS_EXPR_OPAQUE, /* name is source text that was not understood, kept as it stood */
} LsExprKind;

struct LsExpr {
  LsExprKind kind;
  LsType type;
  guint hash; /* equal for expressions that are ls_expr_equal() */
  /* Both are 1 for a leaf, and stop at the most that they hold, far beyond what readers accept. */
  guint depth : 12;
  guint n_terms : 20; /* as it prints: a shared operand counts each time */
  LsExprs args;
  union {
    struct {
      const LsExpr *a, *b; /* the first two of args */
    };
    struct {
      LsId id;
      gboolean is_size; /* a TVM SizeVar: never negative */
    };
  };
  union {
    gint64 value;
    double real;
    const char *name;
    const LsBuffer *buffer;
    const LsReduction *reduction;
  };
};

/* Passes recurse over expressions, and this keeps them within a worker's stack. */
#define LS_MAX_EXPR_DEPTH 2000
#define LS_MAX_EXPR_TERMS 200000

/* The values min, min + 1, ..., min + extent - 1. */
typedef struct {
  const LsExpr *min, *extent;
} LsRange;
typedef LS_LIST(LsRange) LsRanges;

/* A commutative reducer: results[i] combines the running values lhs with the new values rhs. */
typedef struct {
  LsExprs lhs, rhs, results, identities;
} LsReducer;

/* What a Tensor Expression `te.sum(...)` holds. Loop programs have none. */
struct LsReduction {
  LsReducer reducer;
  LsExprs axes;
  LsRanges ranges;
  int value_index; /* which of the reducer's results the expression stands for */
};

/* A function from indices to indices, as in `lambda i, j: (j, i // 4, i % 4)`. */
typedef struct {
  LsExprs vars, results;
  LsIntegers axis_separators;
} LsIndexMap;

/* Constructors copy lists and borrow strings, which must live as long as the arena. */
const LsExpr *ls_int(LsArena *arena, LsType type, gint64 value);
const LsExpr *ls_bool(LsArena *arena, gboolean value);
const LsExpr *ls_float(LsArena *arena, LsType type, double real);
const LsExpr *ls_string(LsArena *arena, const char *text);
const LsVar *ls_var(LsArena *arena, const char *name, LsType type);
const LsVar *ls_size_var(LsArena *arena, const char *name, LsType type);
const LsExpr *ls_load(LsArena *arena, const LsBuffer *buffer, LsExprs indices);
const LsExpr *ls_call(LsArena *arena, LsType type, const char *name, LsExprs args);
const LsExpr *ls_opaque_expr(LsArena *arena, LsType type, const char *text);
const LsExpr *ls_reduce(LsArena *arena, const LsReduction *reduction, LsExprs args);

/* Any kind that has operands and nothing else. */
const LsExpr *ls_expr_new(LsArena *arena, LsExprKind kind, LsType type, LsExprs args);

/* @e over other operands, with nothing folded; @e itself if they are the same. */
const LsExpr *ls_expr_with_args(LsArena *arena, const LsExpr *e, LsExprs args);

/* The same tree over the same variables and buffers. Either may be NULL. */
gboolean ls_expr_equal(const LsExpr *a, const LsExpr *b);
gboolean ls_exprs_equal(LsExprs a, LsExprs b);

/* The position of the first of @exprs that equals @e, or -1. */
int ls_exprs_find(LsExprs exprs, const LsExpr *e);

static inline gboolean ls_exprs_have(LsExprs exprs, const LsExpr *e) {
  return ls_exprs_find(exprs, e) >= 0;
}

/* Whether the operands of such an operation may change places. `and` and `or` are left out, since
 * their first operand may guard the second. */
gboolean ls_operation_commutes(LsExprKind kind);

static inline gboolean ls_expr_is_binary(const LsExpr *e) {
  return e->kind >= LS_EXPR_ADD && e->kind <= LS_EXPR_OR;
}

static inline gboolean ls_expr_is_comparison(const LsExpr *e) {
  return e->kind >= LS_EXPR_EQ && e->kind <= LS_EXPR_GE;
}

static inline gboolean ls_expr_is_int(const LsExpr *e, gint64 value) {
  return e->kind == LS_EXPR_INT && e->value == value;
}

/* An integer or a float. */
static inline gboolean ls_expr_is_number(const LsExpr *e, int value) {
  return ls_expr_is_int(e, value) || (e->kind == LS_EXPR_FLOAT && e->real == value);
}

static inline gboolean ls_expr_is_call(const LsExpr *e, const char *name) {
  return e->kind == LS_EXPR_CALL && g_str_equal(e->name, name);
}

/* What @call calls: `memcpy` for `T.call_extern("memcpy", ...)`, and `exp` for `T.exp(...)`. */
static inline const char *ls_call_callee(const LsExpr *call) {
  gboolean is_named_first = g_str_has_prefix(call->name, "call_") && call->args.len > 0 &&
                            call->a->kind == LS_EXPR_STRING;
  return is_named_first ? call->a->name : call->name;
}

/* @condition without a `T.likely` around it. */
static inline const LsExpr *ls_expr_without_hint(const LsExpr *condition) {
  return ls_expr_is_call(condition, "likely") && condition->args.len == 1 ? condition->a
                                                                          : condition;
}
