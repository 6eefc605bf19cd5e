/* Index expressions made ready for thousands of evaluations a frame. Sizes are numbers by now, and
 * each loop is a slot that holds a range of values. */
#pragma once

#include "ir/arith/known.h"

enum {
  LS_MAX_SLOTS = 64
};

/* The values first, first + step, ..., last. */
typedef struct {
  gint64 first, last, step;
} LsSeries;

/* What a formula comes to as the slots run over their ranges. A condition comes to 0, 1 or both. */
typedef struct {
  LsSeries series;   /* holds every value */
  gboolean is_exact; /* and no other */
  guint64 varying;   /* the slots that it depends on, of those that hold several values */
  int widest;        /* the one of them that spreads it most; -1 if narrowing none would help */
} LsFormulaReach;

typedef struct LsFormula LsFormula;
typedef LS_LIST(const LsFormula *) LsFormulas;

/* What the variables of an expression stand for. A later entry wins. */
typedef struct {
  LsExprs vars;
  LsFormulas values;
} LsFormulaScope;

/* Loads, calls and variables outside @scope may have any value. */
const LsFormula *ls_formula_new(LsArena *arena, const LsFormulaScope *scope, const LsExpr *e);

const LsFormula *ls_formula_number(LsArena *arena, gint64 value);
const LsFormula *ls_formula_slot(LsArena *arena, int slot);

/* @a + @factor * @b */
const LsFormula *ls_formula_add(LsArena *arena, const LsFormula *a, gint64 factor,
                                const LsFormula *b);
const LsFormula *ls_formula_less(LsArena *arena, const LsFormula *a, const LsFormula *b);
const LsFormula *ls_formula_not(LsArena *arena, const LsFormula *condition);

LsFormulaReach ls_formula_reach(const LsFormula *formula, const LsBounds *slots);

/* A bit for each slot that it mentions. */
guint64 ls_formula_slots(const LsFormula *formula);

/* Whether it depends on data, or on anything else that has no known value. */
gboolean ls_formula_is_opaque(const LsFormula *formula);

/* The least distance that the slots in @moving can shift it by; 0 if they cannot. */
gint64 ls_formula_pitch(const LsFormula *formula, guint64 moving);

/* Whether it is one part that only the slots in @moving change, plus one that only the
 * others do. */
gboolean ls_formula_slides(const LsFormula *formula, guint64 moving);

static inline gint64 ls_series_count(LsSeries series) {
  return (series.last - series.first) / series.step + 1;
}

/* The members of @series within @bounds. Its first is beyond its last if there are none. */
LsSeries ls_series_clip(LsSeries series, LsBounds bounds);
