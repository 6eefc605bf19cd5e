/* A formula is a sum of scaled atoms, least factor first. In that order the parts of a split loop
 * add up to an unbroken series one after another, which is how a reach is known to be exact. */
#include "render/tiles/formula.h"

#include "ir/core/integer.h"

/* Values stay far enough inside 64 bits that a sum or difference of two cannot overflow. */
#define LIMIT (G_GINT64_CONSTANT(1) << 60)

/* Lets are put in where they are used, so a short program can make a huge formula. */
#define MAX_NODES 400

typedef struct {
  gint64 factor;
  const LsFormula *atom;
} Term;

/* ADD is a sum, VAR a slot and OPAQUE any value. LT and EQ compare their one operand with 0. */
struct LsFormula {
  LsExprKind kind;
  guint64 slots;
  gboolean is_opaque;
  int n_nodes;
  int slot;
  gint64 constant;
  LS_LIST(Term) terms;
  const LsFormula *operands[3];
};

static const LsFormula opaque = {.kind = LS_EXPR_OPAQUE, .is_opaque = TRUE, .n_nodes = 1};

static gboolean scale_within_limit(gint64 value, gint64 factor, gint64 *product) {
  return !__builtin_mul_overflow(value, factor, product) && *product > -LIMIT && *product < LIMIT;
}

static void take_in(LsFormula *whole, const LsFormula *part) {
  whole->slots |= part->slots;
  whole->is_opaque |= part->is_opaque;
  whole->n_nodes += part->n_nodes;
}

static const LsFormula *finish(LsArena *arena, LsFormula fields) {
  fields.n_nodes = 1;
  LS_EACH (term, fields.terms)
    take_in(&fields, term.atom);
  for (gsize i = 0; i < G_N_ELEMENTS(fields.operands) && fields.operands[i]; i++)
    take_in(&fields, fields.operands[i]);
  return fields.n_nodes > MAX_NODES ? &opaque : ls_arena_copy(arena, &fields, sizeof fields);
}

const LsFormula *ls_formula_number(LsArena *arena, gint64 value) {
  if (value <= -LIMIT || value >= LIMIT)
    return &opaque;
  return finish(arena, (LsFormula){.kind = LS_EXPR_ADD, .constant = value});
}

const LsFormula *ls_formula_slot(LsArena *arena, int slot) {
  if (slot >= LS_MAX_SLOTS)
    return &opaque;
  return finish(arena, (LsFormula){.kind = LS_EXPR_VAR, .slot = slot, .slots = 1ULL << slot});
}

static gboolean add_term(LsArena *arena, LsFormula *sum, Term term) {
  int kept = 0;
  for (int i = 0; i < sum->terms.len; i++) {
    if (sum->terms.items[i].atom == term.atom && !term.atom->is_opaque)
      term.factor += sum->terms.items[i].factor;
    else
      sum->terms.items[kept++] = sum->terms.items[i];
  }
  sum->terms.len = kept;
  int place = 0;
  while (place < kept && ABS(sum->terms.items[place].factor) <= ABS(term.factor))
    place++;
  if (term.factor != 0)
    ls_list_insert(arena, &sum->terms, place, term);
  return ABS(term.factor) < LIMIT;
}

static gboolean add_scaled(LsArena *arena, LsFormula *sum, gint64 factor, const LsFormula *part) {
  if (part->kind != LS_EXPR_ADD)
    return add_term(arena, sum, (Term){factor, part});
  gint64 scaled;
  LS_EACH (term, part->terms)
    if (!scale_within_limit(term.factor, factor, &scaled) ||
        !add_term(arena, sum, (Term){scaled, term.atom}))
      return FALSE;
  if (!scale_within_limit(part->constant, factor, &scaled))
    return FALSE;
  sum->constant += scaled;
  return ABS(sum->constant) < LIMIT;
}

const LsFormula *ls_formula_add(LsArena *arena, const LsFormula *a, gint64 factor,
                                const LsFormula *b) {
  LsFormula sum = {.kind = LS_EXPR_ADD};
  gboolean fits = add_scaled(arena, &sum, 1, a) && add_scaled(arena, &sum, factor, b);
  return fits ? finish(arena, sum) : &opaque;
}

static gboolean is_number(const LsFormula *formula) {
  return formula->kind == LS_EXPR_ADD && formula->terms.len == 0;
}

static const LsFormula *operation(LsArena *arena, LsExprKind kind, const LsFormula *a,
                                  const LsFormula *b) {
  if (kind == LS_EXPR_MUL && (is_number(a) || is_number(b)))
    return ls_formula_add(arena, ls_formula_number(arena, 0), (is_number(a) ? a : b)->constant,
                          is_number(a) ? b : a);
  const LsFormula *made = finish(arena, (LsFormula){.kind = kind, .operands = {a, b}});
  if (made->slots || made->is_opaque)
    return made;
  LsSeries value = ls_formula_reach(made, NULL).series;
  return value.first == value.last ? ls_formula_number(arena, value.first) : &opaque;
}

const LsFormula *ls_formula_less(LsArena *arena, const LsFormula *a, const LsFormula *b) {
  return operation(arena, LS_EXPR_LT, ls_formula_add(arena, a, -1, b), NULL);
}

const LsFormula *ls_formula_not(LsArena *arena, const LsFormula *condition) {
  return operation(arena, LS_EXPR_NOT, condition, NULL);
}

static const LsFormula *of_binary(LsArena *arena, LsExprKind kind, const LsFormula *a,
                                  const LsFormula *b) {
  switch (kind) {
  case LS_EXPR_ADD:
    return ls_formula_add(arena, a, 1, b);
  case LS_EXPR_SUB:
    return ls_formula_add(arena, a, -1, b);
  case LS_EXPR_LT:
    return ls_formula_less(arena, a, b);
  case LS_EXPR_GT:
    return ls_formula_less(arena, b, a);
  case LS_EXPR_LE:
    return ls_formula_not(arena, ls_formula_less(arena, b, a));
  case LS_EXPR_GE:
    return ls_formula_not(arena, ls_formula_less(arena, a, b));
  case LS_EXPR_EQ:
    return operation(arena, LS_EXPR_EQ, ls_formula_add(arena, a, -1, b), NULL);
  case LS_EXPR_NE:
    return ls_formula_not(arena, of_binary(arena, LS_EXPR_EQ, a, b));
  default:
    return operation(arena, kind, a, b);
  }
}

static const LsFormula *of_call(LsArena *arena, const LsFormulaScope *scope, const LsExpr *call) {
  if (g_str_equal(call->name, "likely") && call->args.len == 1)
    return ls_formula_new(arena, scope, call->a);
  gboolean is_left = g_str_equal(call->name, "shift_left");
  if ((!is_left && !g_str_equal(call->name, "shift_right")) || call->args.len != 2 ||
      call->b->kind != LS_EXPR_INT || call->b->value < 0 || call->b->value > 32)
    return &opaque;
  return operation(arena, is_left ? LS_EXPR_MUL : LS_EXPR_FLOORDIV,
                   ls_formula_new(arena, scope, call->a),
                   ls_formula_number(arena, G_GINT64_CONSTANT(1) << call->b->value));
}

const LsFormula *ls_formula_new(LsArena *arena, const LsFormulaScope *scope, const LsExpr *e) {
  if (!ls_type_is_integer(e->type) && e->type.kind != LS_TYPE_BOOL)
    return &opaque;
  if (ls_expr_is_binary(e))
    return of_binary(arena, e->kind, ls_formula_new(arena, scope, e->a),
                     ls_formula_new(arena, scope, e->b));
  switch (e->kind) {
  case LS_EXPR_INT:
    return ls_formula_number(arena, e->value);
  case LS_EXPR_VAR:
    for (int i = scope->vars.len - 1; i >= 0; i--)
      if (scope->vars.items[i] == e)
        return scope->values.items[i];
    return &opaque;
  case LS_EXPR_CAST:
  case LS_EXPR_BROADCAST:
    return ls_formula_new(arena, scope, e->a);
  case LS_EXPR_NOT:
    return ls_formula_not(arena, ls_formula_new(arena, scope, e->a));
  case LS_EXPR_SELECT:
  case LS_EXPR_IF_THEN_ELSE: {
    LsFormula choice = {.kind = LS_EXPR_SELECT};
    for (int i = 0; i < 3; i++)
      choice.operands[i] = ls_formula_new(arena, scope, e->args.items[i]);
    return finish(arena, choice);
  }
  case LS_EXPR_CALL:
    return of_call(arena, scope, e);
  default:
    return &opaque;
  }
}

guint64 ls_formula_slots(const LsFormula *formula) {
  return formula->slots;
}

gboolean ls_formula_is_opaque(const LsFormula *formula) {
  return formula->is_opaque;
}

gint64 ls_formula_pitch(const LsFormula *formula, guint64 moving) {
  if (!(formula->slots & moving))
    return 0;
  if (formula->kind == LS_EXPR_VAR)
    return 1;
  if (formula->kind == LS_EXPR_ADD) {
    gint64 pitch = 0, scaled;
    LS_EACH (term, formula->terms)
      if (scale_within_limit(ls_formula_pitch(term.atom, moving), term.factor, &scaled))
        pitch = ls_gcd(pitch, scaled);
    return pitch;
  }
  const LsFormula *a = formula->operands[0], *b = formula->operands[1];
  gboolean is_by_number = b && is_number(b) && b->constant > 0;
  gint64 pitch = ls_formula_pitch(a, moving);
  if (formula->kind == LS_EXPR_FLOORDIV && is_by_number && pitch % b->constant == 0)
    return pitch / b->constant;
  if (formula->kind == LS_EXPR_FLOORMOD && is_by_number)
    return ls_gcd(pitch, b->constant);
  if (formula->kind == LS_EXPR_MIN || formula->kind == LS_EXPR_MAX)
    return ls_gcd(pitch, ls_formula_pitch(b, moving));
  return 1;
}

gboolean ls_formula_slides(const LsFormula *formula, guint64 moving) {
  LS_EACH (term, formula->terms)
    if (term.atom->slots & moving && term.atom->slots & ~moving)
      return FALSE;
  return formula->kind == LS_EXPR_ADD || formula->kind == LS_EXPR_VAR;
}

LsSeries ls_series_clip(LsSeries series, LsBounds bounds) {
  if (series.first < bounds.min)
    series.first += ls_ceil_div(bounds.min - series.first, series.step) * series.step;
  if (series.last > bounds.max)
    series.last -= ls_ceil_div(series.last - bounds.max, series.step) * series.step;
  return series;
}

static LsFormulaReach only(gint64 value) {
  return (LsFormulaReach){{value, value, 1}, TRUE, 0, -1};
}

static gboolean is_single(LsFormulaReach reach) {
  return reach.series.first == reach.series.last;
}

static gint64 width_of(LsFormulaReach reach) {
  return reach.series.last - reach.series.first;
}

/* @series, as a function of what @from depends on. */
static LsFormulaReach derived(LsFormulaReach from, LsSeries series, gboolean is_exact) {
  if (series.first == series.last)
    return only(series.first);
  return (LsFormulaReach){series, is_exact && from.is_exact, from.varying, from.widest};
}

/* What @a and @b depend on together. */
static LsFormulaReach both(LsFormulaReach a, LsFormulaReach b) {
  gboolean a_is_wider = b.widest < 0 || (a.widest >= 0 && width_of(a) > width_of(b));
  return (LsFormulaReach){a.series, a.is_exact && b.is_exact && !(a.varying & b.varying),
                          a.varying | b.varying, a_is_wider ? a.widest : b.widest};
}

static LsFormulaReach anything(LsFormulaReach from) {
  return derived(from, (LsSeries){-LIMIT, LIMIT, 1}, FALSE);
}

static LsFormulaReach scaled(LsFormulaReach reach, gint64 factor) {
  gint64 first, last, step;
  if (!scale_within_limit(reach.series.first, factor, &first) ||
      !scale_within_limit(reach.series.last, factor, &last) ||
      !scale_within_limit(reach.series.step, factor, &step))
    return anything(reach);
  return derived(reach, (LsSeries){MIN(first, last), MAX(first, last), ABS(step)}, TRUE);
}

static LsFormulaReach added(LsFormulaReach a, LsFormulaReach b) {
  LsSeries sum = {a.series.first + b.series.first, a.series.last + b.series.last,
                  is_single(a) ? b.series.step : a.series.step};
  if (sum.first <= -LIMIT || sum.last >= LIMIT)
    return anything(both(a, b));
  if (is_single(a) || is_single(b))
    return derived(is_single(a) ? b : a, sum, TRUE);
  LsSeries fine = a.series.step <= b.series.step ? a.series : b.series;
  gint64 coarse = MAX(a.series.step, b.series.step);
  sum.step = fine.step == 1 ? 1 : ls_gcd(fine.step, coarse);
  return derived(both(a, b), sum,
                 sum.step == fine.step && coarse <= fine.last - fine.first + fine.step);
}

static LsFormulaReach quotient(LsFormulaReach a, gint64 divisor) {
  gboolean keeps_step = a.series.step % divisor == 0;
  LsSeries series = {ls_floor_div(a.series.first, divisor), ls_floor_div(a.series.last, divisor),
                     keeps_step ? a.series.step / divisor : 1};
  return derived(a, series, keeps_step || a.series.step < divisor);
}

static LsFormulaReach modulus(LsFormulaReach a, gint64 divisor) {
  gint64 first = ls_floor_mod(a.series.first, divisor);
  if (first + width_of(a) < divisor)
    return derived(a, (LsSeries){first, first + width_of(a), a.series.step}, TRUE);
  gint64 step = ls_gcd(a.series.step, divisor);
  return derived(a, (LsSeries){first % step, first % step + divisor - step, step},
                 ls_series_count(a.series) >= divisor / step);
}

static LsFormulaReach divided(LsExprKind kind, LsFormulaReach a, LsFormulaReach b) {
  gboolean truncates = kind == LS_EXPR_DIV || kind == LS_EXPR_MOD;
  gboolean is_quotient = kind == LS_EXPR_DIV || kind == LS_EXPR_FLOORDIV;
  gint64 divisor = b.series.first;
  if (!is_single(b) || divisor < 1)
    return anything(both(a, b));
  if (!truncates || a.series.first >= 0)
    return is_quotient ? quotient(a, divisor) : modulus(a, divisor);
  if (is_single(a))
    return only(is_quotient ? a.series.first / divisor : a.series.first % divisor);
  return anything(a);
}

static LsFormulaReach multiplied(LsFormulaReach a, LsFormulaReach b) {
  if (is_single(a) || is_single(b))
    return is_single(a) ? scaled(b, a.series.first) : scaled(a, b.series.first);
  LsSeries low = scaled(a, b.series.first).series, high = scaled(a, b.series.last).series;
  return derived(both(a, b), (LsSeries){MIN(low.first, high.first), MAX(low.last, high.last), 1},
                 FALSE);
}

static LsFormulaReach least(LsFormulaReach a, LsFormulaReach b) {
  if (a.series.last <= b.series.first || b.series.last <= a.series.first)
    return a.series.last <= b.series.first ? a : b;
  LsSeries series = {MIN(a.series.first, b.series.first), MIN(a.series.last, b.series.last), 1};
  return derived(both(a, b), series,
                 (is_single(a) || is_single(b)) && a.series.step == 1 && b.series.step == 1);
}

static LsFormulaReach either(LsFormulaReach condition, LsFormulaReach a, LsFormulaReach b) {
  if (is_single(condition))
    return condition.series.first ? a : b;
  LsSeries hull = {MIN(a.series.first, b.series.first), MAX(a.series.last, b.series.last), 1};
  LsFormulaReach from = both(both(a, b), condition);
  from.widest = condition.widest >= 0 ? condition.widest : from.widest;
  return derived(from, hull, FALSE);
}

static LsFormulaReach truth(LsFormulaReach from, gboolean may_hold, gboolean may_fail) {
  return derived(from, (LsSeries){!may_fail, may_hold, 1}, FALSE);
}

static LsFormulaReach reach_of_operation(const LsFormula *formula, const LsBounds *slots) {
  LsFormulaReach a = ls_formula_reach(formula->operands[0], slots);
  LsFormulaReach b = formula->operands[1] ? ls_formula_reach(formula->operands[1], slots) : only(0);
  switch (formula->kind) {
  case LS_EXPR_MUL:
    return multiplied(a, b);
  case LS_EXPR_MIN:
  case LS_EXPR_AND:
    return least(a, b);
  case LS_EXPR_MAX:
  case LS_EXPR_OR:
    return scaled(least(scaled(a, -1), scaled(b, -1)), -1);
  case LS_EXPR_LT:
    return truth(a, a.series.first < 0, a.series.last >= 0);
  case LS_EXPR_EQ:
  case LS_EXPR_NOT:
    return truth(a, a.series.first <= 0 && a.series.last >= 0, a.series.first || a.series.last);
  case LS_EXPR_SELECT:
    return either(a, b, ls_formula_reach(formula->operands[2], slots));
  default:
    return divided(formula->kind, a, b);
  }
}

LsFormulaReach ls_formula_reach(const LsFormula *formula, const LsBounds *slots) {
  switch (formula->kind) {
  case LS_EXPR_OPAQUE:
    return anything(only(0));
  case LS_EXPR_VAR: {
    LsBounds bounds = slots[formula->slot];
    if (bounds.min == bounds.max)
      return only(bounds.min);
    return (LsFormulaReach){{bounds.min, bounds.max, 1}, TRUE, formula->slots, formula->slot};
  }
  case LS_EXPR_ADD: {
    LsFormulaReach sum = only(formula->constant);
    LS_EACH (term, formula->terms)
      sum = added(sum, scaled(ls_formula_reach(term.atom, slots), term.factor));
    return sum;
  }
  default:
    return reach_of_operation(formula, slots);
  }
}
