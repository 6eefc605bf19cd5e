/* Expressions as isl's piecewise affine functions. Indices are taken not to overflow. */
#include "ir/arith/solver.h"

#include <isl/aff.h>
#include <isl/id.h>
#include <isl/local_space.h>
#include <isl/space.h>
#include <isl/val.h>

static gboolean is_exact(LsType type) {
  return ls_type_is_index(type) || ls_type_equal(type, LS_BOOL);
}

gboolean ls_is_affine(const LsExpr *e, LsExprs vars, LsExprs sizes) {
  if (!is_exact(e->type))
    return FALSE;
  gboolean is_index = ls_type_is_index(e->type);
  gboolean fits;
  if (e->kind == LS_EXPR_INT)
    fits = TRUE;
  else if (e->kind == LS_EXPR_VAR)
    fits = is_index && (ls_list_has(vars, e) || ls_list_has(sizes, e));
  else if (e->kind == LS_EXPR_AND || e->kind == LS_EXPR_OR || e->kind == LS_EXPR_NOT)
    fits = !is_index;
  else if (ls_expr_is_comparison(e))
    fits = TRUE;
  else if (e->kind == LS_EXPR_MUL)
    fits = is_index && (e->a->kind == LS_EXPR_INT || e->b->kind == LS_EXPR_INT);
  else if (e->kind >= LS_EXPR_DIV && e->kind <= LS_EXPR_FLOORMOD)
    fits = is_index && e->b->kind == LS_EXPR_INT && e->b->value > 0;
  else
    fits = is_index && (ls_expr_is_binary(e) || e->kind == LS_EXPR_CAST ||
                        e->kind == LS_EXPR_SELECT || e->kind == LS_EXPR_IF_THEN_ELSE);
  LS_EACH (arg, e->args)
    fits = fits && ls_is_affine(arg, vars, sizes);
  return fits;
}

typedef struct {
  isl_ctx *context;
  LsExprs vars;
} Space;

static isl_set *universe(Space space) {
  return isl_set_universe(isl_space_set_alloc(space.context, 0, space.vars.len));
}

static isl_pw_aff *variable(Space space, const LsVar *var) {
  int position = ls_list_find(space.vars, var);
  if (position < 0)
    return isl_pw_aff_param_on_domain_id(universe(space),
                                         isl_id_alloc(space.context, var->name, NULL));
  isl_local_space *local =
      isl_local_space_from_space(isl_space_set_alloc(space.context, 0, space.vars.len));
  return isl_pw_aff_var_on_domain(local, isl_dim_set, position);
}

static isl_set *to_set(Space space, const LsExpr *condition);

static isl_pw_aff *floor_div(isl_pw_aff *a, isl_pw_aff *b) {
  return isl_pw_aff_floor(isl_pw_aff_div(a, b));
}

static isl_pw_aff *floor_mod(isl_pw_aff *a, isl_pw_aff *b) {
  isl_pw_aff *quotient = floor_div(isl_pw_aff_copy(a), isl_pw_aff_copy(b));
  return isl_pw_aff_sub(a, isl_pw_aff_mul(quotient, b));
}

static isl_pw_aff *to_function(Space space, const LsExpr *e) {
  static isl_pw_aff *(*const operations[])(isl_pw_aff *, isl_pw_aff *) = {
      [LS_EXPR_ADD] = isl_pw_aff_add,    [LS_EXPR_SUB] = isl_pw_aff_sub,
      [LS_EXPR_MUL] = isl_pw_aff_mul,    [LS_EXPR_DIV] = isl_pw_aff_tdiv_q,
      [LS_EXPR_MOD] = isl_pw_aff_tdiv_r, [LS_EXPR_FLOORDIV] = floor_div,
      [LS_EXPR_FLOORMOD] = floor_mod,    [LS_EXPR_MIN] = isl_pw_aff_min,
      [LS_EXPR_MAX] = isl_pw_aff_max,
  };
  if (e->kind == LS_EXPR_INT)
    return isl_pw_aff_val_on_domain(universe(space), isl_val_int_from_si(space.context, e->value));
  if (e->type.kind == LS_TYPE_BOOL)
    return isl_set_indicator_function(to_set(space, e));
  if (e->kind == LS_EXPR_VAR)
    return variable(space, e);
  if (e->kind == LS_EXPR_CAST)
    return to_function(space, e->a);
  if (ls_expr_is_binary(e))
    return operations[e->kind](to_function(space, e->a), to_function(space, e->b));
  return isl_pw_aff_cond(to_function(space, e->a), to_function(space, e->b),
                         to_function(space, e->args.items[2]));
}

static isl_set *to_set(Space space, const LsExpr *condition) {
  static isl_set *(*const comparisons[])(isl_pw_aff *, isl_pw_aff *) = {
      [LS_EXPR_EQ] = isl_pw_aff_eq_set, [LS_EXPR_NE] = isl_pw_aff_ne_set,
      [LS_EXPR_LT] = isl_pw_aff_lt_set, [LS_EXPR_LE] = isl_pw_aff_le_set,
      [LS_EXPR_GT] = isl_pw_aff_gt_set, [LS_EXPR_GE] = isl_pw_aff_ge_set,
  };
  if (!condition)
    return universe(space);
  if (condition->kind == LS_EXPR_AND)
    return isl_set_intersect(to_set(space, condition->a), to_set(space, condition->b));
  if (condition->kind == LS_EXPR_OR)
    return isl_set_union(to_set(space, condition->a), to_set(space, condition->b));
  if (condition->kind == LS_EXPR_NOT)
    return isl_set_complement(to_set(space, condition->a));
  if (ls_expr_is_comparison(condition))
    return comparisons[condition->kind](to_function(space, condition->a),
                                        to_function(space, condition->b));
  return isl_pw_aff_non_zero_set(to_function(space, condition));
}

const LsSet *ls_set_where(LsSolver *solver, LsExprs vars, const LsExpr *condition) {
  return ls_solver_keep_set(solver, to_set((Space){solver->context, vars}, condition));
}

const LsMap *ls_map_of(LsSolver *solver, LsExprs vars, LsExprs results) {
  Space space = {solver->context, vars};
  isl_map *map = isl_map_from_domain(universe(space));
  LS_EACH (result, results)
    map = isl_map_flat_range_product(map, isl_map_from_pw_aff(to_function(space, result)));
  return ls_solver_keep_map(solver, map);
}
