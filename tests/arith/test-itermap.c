#include "ir/arith/itermap.h"
#include "ir/core/fold.h"
#include "ir/text/print.h"

/* A box of indices, reached through loops that have been split and fused at random. */
typedef struct {
  LsArena *arena;
  GRand *random;
  LsDomain loops;
  LsExprs indices;
  const LsExpr *predicate;
  gint64 size;
} Nest;

static const LsExpr *number(LsArena *arena, gint64 value) {
  return ls_int(arena, LS_INT32, value);
}

static const LsVar *add_loop(Nest *nest, const char *name, gint64 extent) {
  const LsVar *var = ls_var(nest->arena, name, LS_INT32);
  ls_domain_add(nest->arena, &nest->loops, var,
                ls_range_to(nest->arena, number(nest->arena, extent)));
  return var;
}

/* Removes a loop, and gives its extent. */
static gint64 take_loop(Nest *nest, const LsVar **var) {
  int at = g_rand_int_range(nest->random, 0, nest->loops.vars.len);
  gint64 extent = nest->loops.ranges.items[at].extent->value;
  *var = nest->loops.vars.items[at];
  nest->loops.vars.items[at] = nest->loops.vars.items[--nest->loops.vars.len];
  nest->loops.ranges.items[at] = nest->loops.ranges.items[--nest->loops.ranges.len];
  return extent;
}

static void split_or_fuse(Nest *nest) {
  LsArena *arena = nest->arena;
  LsSubst subst = {0};
  const LsVar *var;
  gint64 extent = take_loop(nest, &var);
  if (nest->loops.vars.len > 0 && g_rand_boolean(nest->random)) {
    const LsVar *inner;
    gint64 inner_extent = take_loop(nest, &inner);
    const LsVar *fused = add_loop(nest, "f", extent * inner_extent);
    ls_subst_var(arena, &subst, var, ls_binary_int(arena, LS_EXPR_FLOORDIV, fused, inner_extent));
    ls_subst_var(arena, &subst, inner, ls_binary_int(arena, LS_EXPR_FLOORMOD, fused, inner_extent));
  } else {
    int factor = g_rand_int_range(nest->random, 2, 5);
    const LsVar *outer = add_loop(nest, "o", (extent + factor - 1) / factor);
    const LsVar *inner = add_loop(nest, "i", factor);
    ls_subst_var(arena, &subst, var,
                 ls_add(arena, ls_binary_int(arena, LS_EXPR_MUL, outer, factor), inner));
    if (extent % factor != 0)
      nest->predicate = ls_and(arena, nest->predicate, ls_lt(arena, var, number(arena, extent)));
  }
  nest->indices = ls_substitute_all(arena, &subst, nest->indices);
  nest->predicate = ls_substitute(arena, &subst, nest->predicate);
}

static Nest random_nest(LsArena *arena, GRand *random) {
  Nest nest = {arena, random, .size = 1};
  for (int i = 0; i < 2; i++) {
    int extent = g_rand_int_range(random, 2, 9);
    ls_list_push(arena, &nest.indices, add_loop(&nest, "x", extent));
    nest.size *= extent;
  }
  for (int i = 0; i < 3; i++)
    split_or_fuse(&nest);
  return nest;
}

/* FALSE once @ordinal is past the last iteration. */
static gboolean iteration(const Nest *nest, gint64 ordinal, LsSubst *point) {
  *point = (LsSubst){0};
  for (int i = 0; i < nest->loops.vars.len; i++) {
    gint64 extent = nest->loops.ranges.items[i].extent->value;
    ls_subst_var(nest->arena, point, nest->loops.vars.items[i],
                 number(nest->arena, ordinal % extent));
    ordinal /= extent;
  }
  return ordinal == 0;
}

static void check_against_iterations(const Nest *nest, const LsIterMap *map) {
  LsArena *arena = nest->arena;
  LsKnown known = ls_known_new(arena);
  LsExprs tidy = ls_iter_simplify(known, nest->indices, nest->loops, nest->predicate);
  LsSubst point;
  for (gint64 ordinal = 0; iteration(nest, ordinal, &point); ordinal++) {
    if (nest->predicate && !ls_substitute(arena, &point, nest->predicate)->value)
      continue;
    LsExprs values = ls_substitute_all(arena, &point, nest->indices);
    g_assert_true(ls_exprs_equal(values, ls_substitute_all(arena, &point, tidy)));
    LsSubst inverse = ls_iter_map_invert(known, map, values, NULL);
    for (int i = 0; i < inverse.vars.len; i++)
      g_assert_cmpint(inverse.values.items[i]->value, ==,
                      ls_subst_lookup(&point, inverse.vars.items[i])->value);
  }
}

static void test_random_nests(void) {
  enum {
    ROUNDS = 300
  };
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  int detected = 0;
  for (int round = 0; round < ROUNDS; round++) {
    g_autoptr(LsArena) arena = ls_arena_new();
    Nest nest = random_nest(arena, random);
    const LsIterMap *map = ls_iter_map_detect(ls_known_new(arena), nest.indices, nest.loops,
                                              nest.predicate, LS_ITER_SURJECTIVE);
    /* A guard that cuts across a later fusion has no normal form; all else has one. */
    g_assert_true(map || nest.predicate);
    if (!map)
      continue;
    detected++;
    gint64 size = 1;
    LS_EACH (index, map->indices)
      size *= ls_iter_sum_extent(arena, index)->value;
    g_assert_cmpint(size, ==, nest.size);
    check_against_iterations(&nest, map);
  }
  g_assert_cmpint(detected, >, ROUNDS / 2);
}

static gboolean fits(const Nest *nest, LsIterLevel level, const LsExpr *a, const LsExpr *b) {
  return ls_iter_map_detect(ls_known_new(nest->arena), LS_LIST_OF(LsExprs, a, b), nest->loops, NULL,
                            level) != NULL;
}

static void test_levels(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  Nest nest = {arena};
  const LsVar *i = add_loop(&nest, "i", 10);
  const LsVar *j = add_loop(&nest, "j", 3);
  const LsExpr *zero = number(arena, 0);
  const LsExpr *four = number(arena, 4);
  g_assert_true(fits(&nest, LS_ITER_BIJECTIVE, j, i));
  g_assert_false(fits(&nest, LS_ITER_BIJECTIVE, i, zero));
  g_assert_true(fits(&nest, LS_ITER_SURJECTIVE, i, zero));
  g_assert_false(fits(&nest, LS_ITER_SURJECTIVE, i, i));
  g_assert_true(fits(&nest, LS_ITER_SURJECTIVE, ls_add(arena, i, j), zero));
  g_assert_false(fits(&nest, LS_ITER_BIJECTIVE, ls_add(arena, i, j), zero));
  g_assert_false(fits(&nest, LS_ITER_SURJECTIVE, ls_add(arena, ls_mul(arena, i, four), j), zero));
  g_assert_false(fits(&nest, LS_ITER_UNCHECKED, ls_mul(arena, i, j), zero));

  const LsExpr *row = ls_floordiv(arena, i, four);
  const LsExpr *column = ls_floormod(arena, i, four);
  g_assert_false(fits(&nest, LS_ITER_SURJECTIVE, row, column));
  const LsIterMap *padded = ls_iter_map_detect(
      ls_known_new(arena), LS_LIST_OF(LsExprs, row, column), nest.loops, NULL, LS_ITER_UNCHECKED);
  const LsExpr *in_image;
  LsExprs names = LS_LIST_OF(LsExprs, ls_var(arena, "r", LS_INT32), ls_var(arena, "c", LS_INT32));
  ls_iter_map_invert(ls_known_new(arena), padded, names, &in_image);
  g_assert_cmpstr(ls_print_expr(arena, in_image), ==, "r * 4 + c < 10");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/itermap/random-nests", test_random_nests);
  g_test_add_func("/itermap/levels", test_levels);
  return g_test_run();
}
