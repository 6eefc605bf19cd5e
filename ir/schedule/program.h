/* A module under scheduling. */
#pragma once

#include "ir/core/module.h"
#include "ir/schedule/site.h"

/* TVM works these out when a schedule is made, and each primitive refreshes only some of them.
 * Its later refusals depend on the remembered values, so they are part of the state. */
typedef struct {
  LsId block;
  gboolean affine_binding; /* the axes are bound to splits and fusions of the loops */
  gboolean region_cover;   /* all that the block reads has been produced when it runs */
  gboolean stage_pipeline; /* its child blocks only feed forward, and all are covered */
} LsBlockFacts;

/* A loop or block that an earlier call did away with, kept to explain stale handles. */
typedef struct LsRetired LsRetired;
struct LsRetired {
  const LsRetired *previous;
  const LsStmt *stmt;
  const char *title; /* of the call */
  LsSpan span;       /* of the call */
  LsIds successors;
};

typedef struct {
  const LsModule *module;
  const char *working_on; /* the function that `work_on` chose, or NULL */
  guint64 random_state;   /* for `sample_*` calls that bring no decision */
  LS_LIST(LsBlockFacts) facts;
  const LsRetired *retired;
} LsProgram;

const LsProgram *ls_program_new(LsArena *arena, const LsModule *module, guint64 seed);

/* The loop or block with @id, or NULL if it is gone. @func, unless NULL, gets its function. */
const LsStmt *ls_program_find(const LsProgram *program, LsId id, const LsFunc **func);

/* Where it stands. The site has no statement if it is gone. */
LsSite ls_program_site(LsArena *arena, const LsProgram *program, LsId id);
