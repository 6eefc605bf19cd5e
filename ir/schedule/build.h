/* Pieces that primitives build their results from. */
#pragma once

#include "ir/core/substitute.h"
#include "ir/schedule/site.h"

/* @stmt with @condition added to the predicate of its outermost blocks, and put in front of any
 * statement that lies in none. */
const LsStmt *ls_guard_blocks(LsArena *arena, const LsStmt *stmt, const LsExpr *condition);

/* @stmt with its outermost blocks' bindings in normal form. @outer are the loops around it. */
const LsStmt *ls_tidy_bindings(LsArena *arena, const LsStmt *stmt, LsStmts outer,
                               gboolean keep_unit_vars);

/* Whether a binding of an axis of @kind in @block uses @var. */
gboolean ls_block_binds(const LsStmt *block, LsAxisKind kind, const LsVar *var);

LsExprs ls_block_bindings(LsArena *arena, const LsStmt *block);
LsExprs ls_block_vars(LsArena *arena, const LsStmt *block);

/* Serial loops over @domain around @body. */
const LsStmt *ls_nest(LsArena *arena, LsDomain domain, const LsStmt *body);

/* A new loop like @loop around @body, whose variable's name gains @suffix. @subst learns of it. */
const LsStmt *ls_copy_loop(LsArena *arena, const LsStmt *loop, const char *suffix, LsSubst *subst,
                           const LsStmt *body);

/* @parent, a loop or a block, with @stmt at @position among the statements of its body. */
const LsStmt *ls_insert_into(LsArena *arena, const LsStmt *parent, int position,
                             const LsStmt *stmt);

/* @block with new variables for its axes, whose names gain @suffix. */
const LsStmt *ls_block_renew_axes(LsArena *arena, const LsStmt *block, const char *suffix);
