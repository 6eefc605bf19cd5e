/* An affine program as equations, for the prover.
 *
 * Each store is an action. Its value depends on a few variables, as a rule the axes of its block,
 * and their values are its key. Dataflow says which action, at which key, each read sees. That
 * leaves equations between keys in which loops, their order and recomputation no longer show. */
#pragma once

#include "ir/arith/presburger.h"
#include "ir/verify/fault.h"

typedef struct LsTerm LsTerm;
typedef LS_LIST(const LsTerm *) LsTerms;

/* A term, and which of its keys belong to each key of another. */
typedef struct {
  const LsTerm *term;
  const LsMap *keys;
} LsPart;
typedef LS_LIST(LsPart) LsParts;

typedef enum {
  LS_TERM_REAL,      /* real */
  LS_TERM_INTEGER,   /* relation gives its value */
  LS_TERM_INPUT,     /* the element of parameter number param, at the key, as the function starts */
  LS_TERM_READ,      /* parts: functions with disjoint domains; no value where none applies */
  LS_TERM_CHOICE,    /* operands: each is the value on its own domain */
  LS_TERM_ROUNDING,  /* a cast of the one operand that may change it; other casts have no term */
  LS_TERM_OPERATION, /* expr says which; operands. A load is one if its indices depend on data */
  LS_TERM_FOLD,      /* all of its parts, combined by op in any order; the first is the start */
} LsTermKind;

struct LsTerm {
  LsTermKind kind;
  LsType type;
  const LsSet *domain; /* the keys at which it is evaluated */
  const LsExpr *expr;
  LsExprKind op;
  LsTerms operands;
  LsParts parts;
  const LsMap *relation;
  double real;
  int param;
  const LsBuffer *buffer; /* the parameter's, for inputs and for loads that are operations */
};

typedef struct LsAction LsAction;

/* A read or write, in all its iterations. */
typedef struct {
  LsAction *action;
  const LsBuffer *buffer;
  LsNesting place;
  const LsSet *iterations;
  const LsMap *element; /* from keys to indices */
  /* From iterations to indices, after those that choose an allocation and a thread's copy. */
  const LsMap *cells;
  const LsSet *overruns;    /* the iterations that are out of bounds */
  gboolean depends_on_data; /* whether it happens at all */
  LsTerm *term;             /* of a read; NULL for a write */
} LsUse;
typedef LS_LIST(LsUse *) LsUseList;

/* A loop of more than one iteration, or one digit of it. */
typedef struct {
  const LsStmt *stmt;
  gint64 place_value;
} LsLevel;

struct LsAction {
  const LsStmt *store; /* NULL where a parameter gets its input, or gives its output */
  const LsStmt *block;
  gboolean in_reduction;
  LsNesting place;
  const LsMap *key; /* from its iterations */
  const LsTerm *value;
  LsUse *write;
  LsUseList reads;
};

typedef struct {
  const LsPlain *plain;
  LsUseList uses;  /* in the order of the text; places hold LsLevels */
  LsTerms outputs; /* by parameter, keyed by element: what it holds in the end. NULL for scalars */
  LsFaults faults; /* all that there are, unless there is an obstacle */
  gboolean keys_are_ambiguous; /* the obstacle is a key that has several values */
  const char *obstacle;        /* why nothing can be proved; NULL if the equations are complete */
} LsModel;

/* Uses what is left of the solver's quota. @arena must be the solver's. */
const LsModel *ls_model_new(LsArena *arena, LsSolver *solver, const LsPlain *plain);

/* Whether every value of @from is one of @to. */
gboolean ls_type_holds(LsType to, LsType from);

/* @term as a value of @type. */
const LsTerm *ls_term_cast(LsArena *arena, LsType type, const LsTerm *term);
