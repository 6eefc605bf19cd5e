/* The threads of a block that reduce together. They join their values pairwise in shared memory,
 * and each round halves the number that work. That is plain loop IR, for any reducer and any number
 * of threads. */
#pragma once

#include "ir/codegen/lower/pass.h"

typedef struct {
  LsLowering *lowering;
  const LsStmt *origin; /* the block or call that asks for the reduction */
  LsStmts loops;        /* the thread loops that it runs over */
  LsStmts neighbours;   /* those that tell this team from the others of its block */
  const LsExpr *rank;   /* of a thread in its team */
  gint64 size;
  LsBuffers exchanges; /* in shared memory, one for each result */
} LsTeam;

LsTeam ls_team_new(LsLowering *lowering, const LsStmt *origin);

/* Fails the lowering if the threads of @loop cannot reduce together. */
void ls_team_add(LsTeam *team, const LsStmt *loop);

/* Once its loops are added. @around are the other loops, and @targets load the results. */
void ls_team_settle(LsTeam *team, LsStmts around, LsExprs targets);

/* Joins each thread's @values, and stores the results to @targets. Every thread makes that store;
 * where they would all make the same one, forming the kernel leaves it to the first. */
LsStmts ls_team_reduce(const LsTeam *team, const LsReducer *reducer, LsExprs values,
                       LsExprs targets);

/* @body with the team's shared memory allocated around it. */
const LsStmt *ls_team_allocate(const LsTeam *team, const LsStmt *body);

/* Stores @values to @targets, as statements that come from the team's origin. */
const LsStmt *ls_team_store(const LsTeam *team, LsExprs targets, LsExprs values);
