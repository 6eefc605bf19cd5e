/* Tuples have no names and are never nested, so any two of one rank fit together. */
#include "ir/arith/solver.h"

#include <isl/flow.h>
#include <isl/point.h>
#include <isl/space.h>
#include <isl/val.h>

static gboolean answer(LsSolver *solver, isl_bool result) {
  if (result == isl_bool_error)
    isl_ctx_abort(solver->context);
  return result == isl_bool_true && !ls_solver_failed(solver);
}

int ls_set_rank(const LsSet *set) {
  return isl_set_dim((isl_set *)set, isl_dim_set);
}

const LsSet *ls_set_none(LsSolver *solver, const LsSet *like) {
  return ls_solver_keep_set(solver, isl_set_empty(isl_set_get_space((isl_set *)like)));
}

const LsSet *ls_set_intersect(LsSolver *solver, const LsSet *a, const LsSet *b) {
  return ls_solver_keep_set(solver, isl_set_intersect(ls_isl_set(a), ls_isl_set(b)));
}

const LsSet *ls_set_union(LsSolver *solver, const LsSet *a, const LsSet *b) {
  return ls_solver_keep_set(solver, isl_set_union(ls_isl_set(a), ls_isl_set(b)));
}

const LsSet *ls_set_subtract(LsSolver *solver, const LsSet *a, const LsSet *b) {
  return ls_solver_keep_set(solver, isl_set_subtract(ls_isl_set(a), ls_isl_set(b)));
}

const LsSet *ls_set_image(LsSolver *solver, const LsSet *set, const LsMap *relation) {
  return ls_solver_keep_set(solver, isl_set_apply(ls_isl_set(set), ls_isl_map(relation)));
}

const LsSet *ls_set_preimage(LsSolver *solver, const LsSet *set, const LsMap *relation) {
  return ls_map_domain(solver, ls_map_to(solver, relation, set));
}

const LsMap *ls_set_identity(LsSolver *solver, const LsSet *set) {
  return ls_solver_keep_map(solver, isl_set_identity(ls_isl_set(set)));
}

const LsSet *ls_set_simplify(LsSolver *solver, const LsSet *set) {
  isl_set *explicit = isl_set_compute_divs(isl_set_detect_equalities(ls_isl_set(set)));
  return ls_solver_keep_set(solver, isl_set_remove_redundancies(isl_set_coalesce(explicit)));
}

gboolean ls_set_is_empty(LsSolver *solver, const LsSet *set) {
  return answer(solver, isl_set_is_empty((isl_set *)set));
}

/* Sizes have no least value unless they are kept from going negative. Takes @set. */
static isl_point *least_point(isl_set *set, int n_sizes) {
  set = isl_set_move_dims(set, isl_dim_set, 0, isl_dim_param, 0, n_sizes);
  isl_set *bounded = isl_set_copy(set);
  for (int i = 0; i < n_sizes; i++)
    bounded = isl_set_lower_bound_si(bounded, isl_dim_set, i, 0);
  if (isl_set_is_empty(bounded) == isl_bool_true) {
    isl_set_free(bounded);
    return isl_set_sample_point(set);
  }
  isl_set_free(set);
  return isl_set_sample_point(isl_set_lexmin(bounded));
}

gboolean ls_set_first(LsSolver *solver, const LsSet *set, LsWitness *point) {
  if (ls_set_is_empty(solver, set) || ls_solver_failed(solver))
    return FALSE;
  LsArena *arena = solver->arena;
  int n_sizes = isl_set_dim((isl_set *)set, isl_dim_param);
  *point = (LsWitness){0};
  for (int i = 0; i < n_sizes; i++)
    ls_list_push(arena, &point->size_names,
                 ls_strdup(arena, isl_set_get_dim_name((isl_set *)set, isl_dim_param, i)));
  isl_point *least = least_point(ls_isl_set(set), n_sizes);
  for (int i = 0; least && i < n_sizes + ls_set_rank(set); i++) {
    isl_val *value = isl_point_get_coordinate_val(least, isl_dim_set, i);
    ls_list_push(arena, i < n_sizes ? &point->size_values : &point->coordinates,
                 isl_val_get_num_si(value));
    isl_val_free(value);
  }
  isl_bool is_void = isl_point_is_void(least);
  isl_point_free(least);
  return answer(solver, isl_bool_not(is_void));
}

const LsMap *ls_map_none(LsSolver *solver, const LsMap *like) {
  return ls_solver_keep_map(solver, isl_map_empty(isl_map_get_space((isl_map *)like)));
}

static const LsMap *combine(LsSolver *solver, isl_map *(*operation)(isl_map *, isl_map *),
                            const LsMap *a, const LsMap *b) {
  return ls_solver_keep_map(solver, operation(ls_isl_map(a), ls_isl_map(b)));
}

const LsMap *ls_map_intersect(LsSolver *solver, const LsMap *a, const LsMap *b) {
  return combine(solver, isl_map_intersect, a, b);
}

const LsMap *ls_map_union(LsSolver *solver, const LsMap *a, const LsMap *b) {
  return combine(solver, isl_map_union, a, b);
}

const LsMap *ls_map_subtract(LsSolver *solver, const LsMap *a, const LsMap *b) {
  return combine(solver, isl_map_subtract, a, b);
}

const LsMap *ls_map_then(LsSolver *solver, const LsMap *first, const LsMap *second) {
  return combine(solver, isl_map_apply_range, first, second);
}

const LsMap *ls_map_meet(LsSolver *solver, const LsMap *a, const LsMap *b) {
  return ls_map_then(solver, a, ls_map_reverse(solver, b));
}

const LsMap *ls_map_both(LsSolver *solver, const LsMap *a, const LsMap *b) {
  return combine(solver, isl_map_flat_range_product, a, b);
}

const LsMap *ls_map_product(LsSolver *solver, const LsMap *a, const LsMap *b) {
  return combine(solver, isl_map_flat_product, a, b);
}

const LsMap *ls_map_reverse(LsSolver *solver, const LsMap *relation) {
  return ls_solver_keep_map(solver, isl_map_reverse(ls_isl_map(relation)));
}

const LsMap *ls_map_simplify(LsSolver *solver, const LsMap *relation) {
  isl_map *explicit = isl_map_compute_divs(isl_map_detect_equalities(ls_isl_map(relation)));
  return ls_solver_keep_map(solver, isl_map_remove_redundancies(isl_map_coalesce(explicit)));
}

const LsMap *ls_map_from(LsSolver *solver, const LsMap *relation, const LsSet *domain) {
  return ls_solver_keep_map(solver,
                            isl_map_intersect_domain(ls_isl_map(relation), ls_isl_set(domain)));
}

const LsMap *ls_map_to(LsSolver *solver, const LsMap *relation, const LsSet *range) {
  return ls_solver_keep_map(solver,
                            isl_map_intersect_range(ls_isl_map(relation), ls_isl_set(range)));
}

const LsSet *ls_map_domain(LsSolver *solver, const LsMap *relation) {
  return ls_solver_keep_set(solver, isl_map_domain(ls_isl_map(relation)));
}

const LsSet *ls_map_range(LsSolver *solver, const LsMap *relation) {
  return ls_solver_keep_set(solver, isl_map_range(ls_isl_map(relation)));
}

const LsSet *ls_map_pairs(LsSolver *solver, const LsMap *relation) {
  return ls_solver_keep_set(solver, isl_set_flatten(isl_map_wrap(ls_isl_map(relation))));
}

const LsMap *ls_map_pairs_to_domain(LsSolver *solver, const LsMap *relation) {
  return ls_solver_keep_map(solver, isl_map_flatten(isl_map_domain_map(ls_isl_map(relation))));
}

const LsMap *ls_map_pairs_to_range(LsSolver *solver, const LsMap *relation) {
  return ls_solver_keep_map(solver, isl_map_flatten(isl_map_range_map(ls_isl_map(relation))));
}

const LsMap *ls_map_without(LsSolver *solver, const LsMap *relation, const LsSet *pairs) {
  if (ls_set_is_empty(solver, pairs))
    return relation;
  isl_size rank = isl_map_dim((isl_map *)relation, isl_dim_in);
  isl_map *left_out = isl_map_move_dims(isl_map_from_range(ls_isl_set(pairs)), isl_dim_in, 0,
                                        isl_dim_out, 0, MAX(rank, 0));
  return ls_solver_keep_map(solver, isl_map_subtract(ls_isl_map(relation), left_out));
}

const LsMap *ls_map_truncate(LsSolver *solver, const LsMap *relation, int count) {
  int excess = MAX(isl_map_dim((isl_map *)relation, isl_dim_in) - count, 0);
  return ls_solver_keep_map(solver,
                            isl_map_project_out(ls_isl_map(relation), isl_dim_in, count, excess));
}

const LsMap *ls_map_hull(LsSolver *solver, const LsMap *relation) {
  isl_basic_map *hull = isl_map_affine_hull(isl_map_remove_divs(ls_isl_map(relation)));
  return ls_solver_keep_map(solver, isl_map_from_basic_map(isl_basic_map_remove_divs(hull)));
}

const LsMap *ls_map_agreeing(LsSolver *solver, const LsMap *relation, int count) {
  isl_map *map = ls_isl_map(relation);
  for (int i = 0; i < count; i++)
    map = isl_map_equate(map, isl_dim_in, i, isl_dim_out, i);
  return ls_solver_keep_map(solver, map);
}

const LsMap *ls_map_parting(LsSolver *solver, const LsMap *relation, int count) {
  const LsMap *agreeing = ls_map_agreeing(solver, relation, count);
  isl_map *less = isl_map_order_lt(ls_isl_map(agreeing), isl_dim_in, count, isl_dim_out, count);
  isl_map *greater = isl_map_order_gt(ls_isl_map(agreeing), isl_dim_in, count, isl_dim_out, count);
  return ls_solver_keep_map(solver, isl_map_union(less, greater));
}

const LsMap *ls_map_rising(LsSolver *solver, const LsMap *relation, int count, gboolean or_equal) {
  isl_space *space = isl_map_get_space((isl_map *)relation);
  isl_map *order =
      or_equal ? isl_map_lex_le_first(space, count) : isl_map_lex_lt_first(space, count);
  return ls_solver_keep_map(solver, isl_map_intersect(ls_isl_map(relation), order));
}

gboolean ls_map_is_empty(LsSolver *solver, const LsMap *relation) {
  return answer(solver, isl_map_is_empty((isl_map *)relation));
}

gboolean ls_map_is_subset(LsSolver *solver, const LsMap *a, const LsMap *b) {
  return answer(solver, isl_map_is_subset((isl_map *)a, (isl_map *)b));
}

gboolean ls_map_is_function(LsSolver *solver, const LsMap *relation) {
  return answer(solver, isl_map_is_single_valued((isl_map *)relation));
}

gboolean ls_map_is_injective(LsSolver *solver, const LsMap *relation) {
  return answer(solver, isl_map_is_injective((isl_map *)relation));
}

int ls_nesting_common_loops(const LsNesting *a, const LsNesting *b) {
  int count = 0;
  while (count < MIN(a->loops.len, b->loops.len) && a->loops.items[count] == b->loops.items[count])
    count++;
  return count;
}

typedef struct {
  const LsNesting *place;
  const LsMap **result;
} Source;

static int level_before(void *first, void *second) {
  const LsNesting *a = ((Source *)first)->place, *b = ((Source *)second)->place;
  return 2 * ls_nesting_common_loops(a, b) + (a->order < b->order);
}

static isl_stat keep_flow(isl_map *flow, G_GNUC_UNUSED int must, void *source, void *solver) {
  const LsMap **result = ((Source *)source)->result;
  *result = ls_map_union(solver, *result, ls_solver_keep_map(solver, isl_map_reverse(flow)));
  return isl_stat_ok;
}

LsMaps ls_last_writes(LsSolver *solver, LsTouch read, LsTouches writes, const LsSet **unwritten) {
  LsMaps results = {ls_new_array(solver->arena, const LsMap *, writes.len), writes.len, 0};
  Source sink = {read.place, NULL};
  Source *sources = ls_new_array(solver->arena, Source, writes.len);
  isl_access_info *info =
      isl_access_info_alloc(ls_isl_map(read.cells), &sink, level_before, writes.len);
  for (int i = 0; i < writes.len; i++) {
    LsTouch write = writes.items[i];
    sources[i] = (Source){write.place, &results.items[i]};
    results.items[i] = ls_map_meet(solver, ls_map_none(solver, read.cells), write.cells);
    info = isl_access_info_add_source(info, ls_isl_map(write.cells), TRUE, &sources[i]);
  }
  isl_flow *flow = isl_access_info_compute_flow(info);
  isl_flow_foreach(flow, keep_flow, solver);
  *unwritten = ls_solver_keep_set(solver, isl_map_domain(isl_flow_get_no_source(flow, TRUE)));
  isl_flow_free(flow);
  return results;
}
