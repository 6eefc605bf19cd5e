/* Undoing fusions for the prover. A loop whose variable is only ever taken apart, as in `f // 12`
 * and `f % 12`, runs in the same order as a nest of loops over its digits, and that nest needs no
 * division. Divisions are what makes isl slow. */
#pragma once

#include "ir/core/stmt.h"

typedef struct LsDigits LsDigits;

/* Notes what each variable in @body is divided by. */
const LsDigits *ls_digits_find(LsArena *arena, const LsStmt *body);

/* The place values of the digits of @loop's variable, from the highest down to 1. Each divides the
 * one before it, and the first divides the extent. */
LsIntegers ls_digits_of(LsArena *arena, const LsDigits *digits, const LsStmt *loop);
