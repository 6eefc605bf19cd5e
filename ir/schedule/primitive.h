/* Schedule primitives, each a row of the registry (ir/timeline/registry.h). A primitive is a pure
 * function: it leaves its input program alone. */
#pragma once

#include "ir/core/diag.h"
#include "ir/schedule/program.h"

typedef enum {
  LS_ARG_NONE,
  LS_ARG_BOOL,      /* integer */
  LS_ARG_INT,       /* integer; a sampled value too */
  LS_ARG_FLOAT,     /* real */
  LS_ARG_STRING,    /* string */
  LS_ARG_EXPR,      /* expr */
  LS_ARG_LOOP,      /* id */
  LS_ARG_BLOCK,     /* id */
  LS_ARG_BUFFER,    /* buffer */
  LS_ARG_LIST,      /* list; a tuple too */
  LS_ARG_DICT,      /* list: key, value, key, value... */
  LS_ARG_INDEX_MAP, /* index_map */
  LS_ARG_FUNCTION,  /* function */
  LS_ARG_INTRIN,    /* intrin */
} LsArgKind;

/* Loop handles from `sample_compute_location` that stand for "stay where it is" and "inline". */
#define LS_LOCATION_ROOT G_MAXUINT
#define LS_LOCATION_INLINE (G_MAXUINT - 1)

typedef struct LsArg LsArg;
typedef LS_LIST(LsArg) LsArgs;

/* A Python callable given for an index map. Only the primitive knows how many indices it takes,
 * so it is applied late. @apply makes @n_vars variables of @type, named after the callable's
 * parameters, and returns NULL with @diag set if the call fails. */
typedef struct LsIndexFunction LsIndexFunction;
struct LsIndexFunction {
  const LsIndexMap *(*apply)(const LsIndexFunction *self, int n_vars, LsType type, LsDiag **diag);
};

/* An argument or a result. `{0}` is None. */
struct LsArg {
  LsArgKind kind;
  union {
    gint64 integer;
    double real;
    const char *string;
    const LsExpr *expr;
    LsId id;
    const LsBuffer *buffer;
    LsArgs list;
    const LsIndexMap *index_map;
    const LsIndexFunction *function;
    const struct LsIntrin *intrin;
  };
  LsId sample; /* for traces: which sampled value an integer is, or 0 */
};

static inline LsArg ls_arg_of_loop(LsId id) {
  return (LsArg){.kind = LS_ARG_LOOP, .id = id};
}

static inline LsArg ls_arg_of_block(LsId id) {
  return (LsArg){.kind = LS_ARG_BLOCK, .id = id};
}

static inline LsArg ls_arg_of_int(gint64 value) {
  return (LsArg){.kind = LS_ARG_INT, .integer = value};
}

static inline LsArg ls_arg_of_string(const char *text) {
  return (LsArg){.kind = LS_ARG_STRING, .string = text};
}

/* It borrows the items. */
static inline LsArg ls_arg_of_list(LsArgs items) {
  return (LsArg){.kind = LS_ARG_LIST, .list = items};
}

typedef enum {
  LS_PARAM_LOOP,
  LS_PARAM_BLOCK, /* a handle or a block's name */
  LS_PARAM_BLOCK_OR_LOOP,
  LS_PARAM_LOOPS, /* a list; the rest of the positional arguments if the parameter is variadic */
  LS_PARAM_BLOCKS,
  LS_PARAM_BOOL, /* 0 and 1 too, as traces in JSON have them */
  LS_PARAM_INT,
  LS_PARAM_INTS,
  LS_PARAM_STRING,
  LS_PARAM_INDEX_MAP,
  LS_PARAM_ANY, /* the primitive looks for itself */
} LsParamKind;

typedef struct {
  const char *name; /* TVM's */
  LsParamKind kind;
  gboolean optional;
  gboolean variadic; /* Python's *name; only the first parameter can be */
  gint64 fallback;   /* the default of an optional BOOL or INT; other kinds default to None */
} LsParamSpec;

typedef enum {
  LS_ROLE_TRANSFORM, /* a step of the timeline */
  LS_ROLE_QUERY,
  LS_ROLE_SAMPLE,
  LS_ROLE_CONTROL, /* changes the state but not the module: work_on, seed, enter_postproc */
} LsRole;

enum {
  LS_MAX_PARAMS = 7
};
typedef struct LsCall LsCall;

typedef struct {
  const char *name;       /* the method of tir.Schedule */
  const char *trace_kind; /* its instruction in a JSON trace; NULL if traces leave it out */
  const char *summary;
  LsRole role;
  gboolean (*apply)(LsCall *call);
  LsParamSpec params[LS_MAX_PARAMS]; /* in Python's order; unused slots have no name */
} LsPrimitive;

int ls_primitive_n_params(const LsPrimitive *primitive);

typedef struct {
  const char *name;
  LsArg value;
} LsKeyword;
typedef LS_LIST(LsKeyword) LsKeywords;

typedef struct {
  const LsProgram *program; /* NULL if the call was refused */
  LsDiag *diag;             /* why it was refused */
  LsDiags warnings;
  const char *title; /* "split i by 8"; set for a refused call too */
  LsArg result;
  /* One for each parameter, with defaults filled in, block names resolved, index functions applied
   * and the decision of a `sample_*` call recorded. */
  LsArgs args;
  LsLinks links;
  const LsRelayout *relayout; /* or NULL */
  /* After a refusal: what the call would have made with the rule waived, if anything. */
  const LsModule *forced;
} LsOutcome;

/* Binds the arguments as Python would, checks them and applies @primitive. Diagnostics and new
 * statements get @span. */
LsOutcome ls_primitive_apply(LsArena *arena, const LsPrimitive *primitive, const LsProgram *program,
                             LsArgs positional, LsKeywords keywords, LsSpan span);
