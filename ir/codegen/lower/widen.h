/* Widening: one statement over vectors in place of a loop over their lanes. */
#pragma once

#include "ir/arith/known.h"

/* @body for all @lanes values of @lane at once. NULL if the lanes would part ways in it, or store
 * to one element, or call something that has no vector form. */
const LsStmt *ls_widen(LsKnown known, const LsStmt *body, const LsVar *lane, int lanes);

/* By how much the integer @e grows from one value of @var to the next; NULL if that varies. */
const LsExpr *ls_linear_stride(LsArena *arena, const LsExpr *e, const LsVar *var);
