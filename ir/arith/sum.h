/* The canonical form of index arithmetic: a constant plus scaled digits of atoms. An atom is
 * whatever is not a sum: a variable, a load, a minimum, a product of variables. */
#pragma once

#include "ir/arith/known.h"

/* (base // divisor % modulus) * scale. A modulus of 0 is none. */
typedef struct {
  const LsExpr *base;
  const LsSum *inner; /* set where the base is itself a sum, which would not divide */
  gint64 divisor, modulus, scale;
} LsSumTerm;

struct LsSum {
  LS_LIST(LsSumTerm) terms;
  gint64 constant;
  gboolean overflowed; /* a coefficient passed 64 bits, and the sum means nothing */
};

/* @e has an index type. Its atoms are taken as they are. */
LsSum ls_sum_of(LsKnown known, const LsExpr *e);
const LsExpr *ls_sum_to_expr(LsArena *arena, LsSum sum, LsType type);

/* Whether ls_sum_of() looks into @e, instead of taking it as an atom. */
gboolean ls_sum_opens(LsKnown known, const LsExpr *e);

LsSum ls_sum_of_term(LsArena *arena, LsSumTerm term);
LsSum ls_sum_add(LsArena *arena, LsSum a, LsSum b);
LsSum ls_sum_scale(LsArena *arena, LsSum sum, gint64 factor);

/* In printing order: added terms before subtracted ones, large scales and old variables first. */
LsSum ls_sum_sorted(LsArena *arena, LsSum sum);

/* The greatest common divisor of the terms' scales. */
gint64 ls_sum_common_factor(LsSum sum);

LsBounds ls_sum_bounds(LsKnown known, LsSum sum);

/* @divisor is not 0. @type is that of the expression. */
LsSum ls_sum_floordiv(LsKnown known, LsSum sum, gint64 divisor, LsType type);
LsSum ls_sum_floormod(LsKnown known, LsSum sum, gint64 divisor, LsType type);

/* Finds a factor of @multiple (any factor, if that is 0) with sum == high * factor + low and
 * 0 <= low < factor, where some term has moved into @high. Returns it, or 0. */
gint64 ls_sum_split_digits(LsKnown known, LsSum sum, gint64 multiple, LsSum *high, LsSum *low);

/* A total order on expressions that does not depend on addresses. */
int ls_expr_compare(const LsExpr *a, const LsExpr *b);

/* Whether @sum >= 0 can be shown, through symbolic ranges too. */
gboolean ls_sum_never_negative(LsKnown known, LsSum sum);
