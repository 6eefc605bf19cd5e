/* The reader follows one path through a function, over symbolic values, and lists the calls that
 * bear on workspaces. A value is an LsAddress: a number, or an origin with an offset. Variables and
 * members are places in one memory, so aliases, references and captures need no cases of
 * their own. */
#pragma once

#include "ir/load/sycl/sites.h"

typedef struct LsScope LsScope;
struct LsScope {
  const LsScope *outer;
  const char *name;
  LsAddress place;
};

/* Every origin that the reader makes is one of these. */
typedef struct {
  LsPointerOrigin origin;
  int id;
  const char *name;    /* of the first variable that held it, or NULL */
  int n_writes;        /* through it; a place with a symbolic offset does not outlast one */
  gboolean is_library; /* of a type whose methods run no operator that the reader does not know */
  gboolean is_empty_workspace, is_out_of_order, is_average;
  const char *settings; /* a descriptor's */
  const LsCppFunction *lambda;
  const LsScope *captures;
  LsHostThread *thread;
  const LsHostCall *event; /* the wait that `.wait()` on it stands for */
} LsThing;

typedef struct {
  LsAddress value;
  LsAddress place; /* null for a temporary */
} LsOperand;
typedef LS_LIST(LsOperand) LsOperands;

typedef enum {
  LS_FLOW_ON,
  LS_FLOW_BREAK,
  LS_FLOW_CONTINUE,
  LS_FLOW_RETURN,
} LsFlow;

typedef struct {
  gboolean is_taken;
  gboolean is_moot; /* taking it changed nothing, so the other way need not be followed */
} LsBranchChoice;

typedef struct {
  LsArena *keep; /* for what outlives the path */
  LsSyclFile *file;
  LsCppTokens tokens;
  GHashTable *sites; /* by their chains */
  gint64 budget;     /* of steps, for the whole file */
  const LsCppFunction *root;
  LS_LIST(LsBranchChoice) choices; /* those made on this path, and those set for it beforehand */

  /* Begun anew for each path. */
  struct {
    LsArena *arena;
    GHashTable *memory, *things, *conditions;
    int clock, n_choices, n_effects, depth;
    LsHostCalls calls;
    LS_LIST(LsSyclCall) chain;
    const LsHostThread *thread;
    const LsScope *scope;
    LsAddress self, returned, submitting_to;
    LsStrings counters; /* of the loops whose present iteration stands for all later ones */
    gboolean skips_a_loop;
    const char *doubt;
  } path;
} LsSyclReader;

/* memory.c */
LsThing *ls_sycl_thing(LsSyclReader *reader, LsAddress value); /* a new one for a number */
LsAddress ls_sycl_unknown(LsSyclReader *reader);
LsAddress ls_sycl_fresh(LsSyclReader *reader);
LsAddress ls_sycl_named(LsSyclReader *reader, const char *key,
                        gboolean is_fresh); /* one to a key */
const char *ls_sycl_key(LsSyclReader *reader, LsAddress value);
LsOperand ls_sycl_load(LsSyclReader *reader, LsAddress place);
void ls_sycl_store(LsSyclReader *reader, LsAddress place, LsAddress value);
LsOperand ls_sycl_member(LsSyclReader *reader, LsAddress object, const char *name);
LsOperand ls_sycl_variable(LsSyclReader *reader, const char *name);
gboolean ls_sycl_is_local(const LsSyclReader *reader, const char *name);
void ls_sycl_bind(LsSyclReader *reader, const char *name, LsOperand initial, gboolean is_reference);
LsAddress ls_sycl_add(LsSyclReader *reader, LsAddress a, LsAddress b);
void ls_sycl_append(LsSyclReader *reader, LsAddress list, LsAddress item);

static inline gboolean ls_sycl_is_number(LsAddress value) {
  return !value.origin && !value.rest;
}

/* paths.c */
gboolean ls_sycl_choose(LsSyclReader *reader, LsAddress condition);
void ls_sycl_doubt(LsSyclReader *reader, int at, const char *what);
gboolean ls_sycl_enter(LsSyclReader *reader, int at); /* FALSE if too deep; else leave again */
void ls_sycl_leave(LsSyclReader *reader);
LsSyclSite *ls_sycl_record(LsSyclReader *reader, LsSyclCall where, LsHostCall call);

/* expressions.c */
LsOperand ls_sycl_evaluate(LsSyclReader *reader, LsCppRange range);
LsOperands ls_sycl_arguments(LsSyclReader *reader, int name, int open, LsSyclCall *call);

/* statements.c */
LsFlow ls_sycl_run(LsSyclReader *reader, LsCppRange statements);
void ls_sycl_declare_parameter(LsSyclReader *reader, LsCppRange param, const LsOperand *given);

/* calls.c */
LsAddress ls_sycl_call_value(LsSyclReader *reader, LsSyclCall call, LsAddress callee,
                             LsOperands args);
LsAddress ls_sycl_call_function(LsSyclReader *reader, LsSyclCall call, LsCppRange name,
                                LsOperands args);
LsAddress ls_sycl_call_method(LsSyclReader *reader, LsSyclCall call, LsAddress object,
                              LsOperands args);
LsAddress ls_sycl_construct(LsSyclReader *reader, LsSyclCall call, LsCppRange type,
                            LsOperands args);
LsAddress ls_sycl_start_thread(LsSyclReader *reader, LsSyclCall call, LsOperands args);
void ls_sycl_run_lambdas(LsSyclReader *reader, LsSyclCall call, LsOperands args);

/* library.c: FALSE if the library has no function or method of the call's name. */
gboolean ls_sycl_call_library(LsSyclReader *reader, LsSyclCall call, LsAddress object,
                              LsOperands args, LsAddress *result);
LsAddress ls_sycl_library_object(LsSyclReader *reader, LsAddress value);

#define LS_SYCL_LIBRARIES "std sycl dpct dnnl oneapi cl engine_ext queue event"
