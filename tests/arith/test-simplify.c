#include "ir/arith/interval.h"
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/core/substitute.h"
#include "ir/text/print.h"

enum {
  N_VARS = 4,
  N_EXPRESSIONS = 4000,
  N_POINTS = 12
};

/* i in [0, 12), j in [-3, 5), n in [1, 9) and k in [0, n). */
typedef struct {
  LsArena *arena;
  GRand *random;
  const LsVar *vars[N_VARS];
  LsKnown known;
} World;

static const LsExpr *number(World *world, gint64 value) {
  return ls_int(world->arena, LS_INT64, value);
}

static void set_up(World *world, const void *unused G_GNUC_UNUSED) {
  static const char *const names[] = {"i", "j", "n", "k"};
  world->arena = ls_arena_new();
  world->random = g_rand_new_with_seed(7);
  for (int i = 0; i < N_VARS; i++)
    world->vars[i] = ls_var(world->arena, names[i], LS_INT64);
  LsRange ranges[] = {{number(world, 0), number(world, 12)},
                      {number(world, -3), number(world, 8)},
                      {number(world, 1), number(world, 8)},
                      {number(world, 0), world->vars[2]}};
  world->known = ls_known_new(world->arena);
  for (int i = 0; i < N_VARS; i++)
    world->known = ls_known_range(world->known, world->vars[i], ranges[i]);
}

static void tear_down(World *world, const void *unused G_GNUC_UNUSED) {
  g_rand_free(world->random);
  ls_arena_free(world->arena);
}

static int draw(World *world, int first, int end) {
  return g_rand_int_range(world->random, first, end);
}

static const LsExpr *random_condition(World *world, int depth);

static const LsExpr *random_divisor(World *world) {
  static const int divisors[] = {2, 3, 4, 4, 6, 8, 12, -2, -4};
  if (draw(world, 0, 6) == 0)
    return world->vars[2];
  return number(world, divisors[draw(world, 0, G_N_ELEMENTS(divisors))]);
}

static const LsExpr *random_index(World *world, int depth) {
  static const LsExprKind kinds[] = {
      LS_EXPR_ADD, LS_EXPR_ADD,      LS_EXPR_ADD,      LS_EXPR_SUB,      LS_EXPR_MUL,
      LS_EXPR_MUL, LS_EXPR_FLOORDIV, LS_EXPR_FLOORDIV, LS_EXPR_FLOORMOD, LS_EXPR_FLOORMOD,
      LS_EXPR_DIV, LS_EXPR_MOD,      LS_EXPR_MIN,      LS_EXPR_MAX,      LS_EXPR_IF_THEN_ELSE,
  };
  if (depth == 0 || draw(world, 0, 8) == 0)
    return draw(world, 0, 4) ? world->vars[draw(world, 0, N_VARS)]
                             : number(world, draw(world, -4, 9));
  LsExprKind kind = kinds[draw(world, 0, G_N_ELEMENTS(kinds))];
  const LsExpr *a = random_index(world, depth - 1);
  gboolean divides = kind >= LS_EXPR_DIV && kind <= LS_EXPR_FLOORMOD;
  gboolean scales = kind == LS_EXPR_MUL && draw(world, 0, 4);
  const LsExpr *b = divides || scales ? random_divisor(world) : random_index(world, depth - 1);
  if (kind == LS_EXPR_IF_THEN_ELSE)
    return ls_choose(world->arena, kind, random_condition(world, depth - 1), a, b);
  return ls_binary(world->arena, kind, a, b);
}

static const LsExpr *random_condition(World *world, int depth) {
  LsExprKind kind = draw(world, LS_EXPR_EQ, depth > 1 ? LS_EXPR_NOT + 1 : LS_EXPR_GE + 1);
  if (kind == LS_EXPR_NOT)
    return ls_not(world->arena, random_condition(world, depth - 1));
  const LsExpr *(*operand)(World *, int) = kind >= LS_EXPR_AND ? random_condition : random_index;
  const LsExpr *a = operand(world, MAX(depth - 1, 0));
  return ls_binary(world->arena, kind, a, operand(world, MAX(depth - 1, 0)));
}

static LsSubst random_point(World *world) {
  int n = draw(world, 1, 9);
  int i = draw(world, 0, 12);
  int j = draw(world, -3, 5);
  int values[] = {i, j, n, draw(world, 0, n)};
  LsSubst point = {0};
  for (int v = 0; v < N_VARS; v++)
    ls_subst_var(world->arena, &point, world->vars[v], number(world, values[v]));
  return point;
}

static gint64 evaluate(World *world, const LsSubst *point, const LsExpr *e) {
  const LsExpr *value = ls_substitute(world->arena, point, e);
  g_assert_cmpint(value->kind, ==, LS_EXPR_INT);
  return value->value;
}

static void test_keeps_values(World *world, const void *unused G_GNUC_UNUSED) {
  for (int round = 0; round < N_EXPRESSIONS; round++) {
    const LsExpr *e = round % 3 ? random_index(world, 4) : random_condition(world, 4);
    const LsExpr *given = round % 2 ? random_condition(world, 2) : ls_bool(world->arena, TRUE);
    LsKnown known = ls_known_that(world->known, given);
    const LsExpr *simple = ls_simplify(known, e);
    LsBounds bounds = ls_bounds(known, e);
    for (int i = 0; i < N_POINTS; i++) {
      LsSubst point = random_point(world);
      gint64 value = evaluate(world, &point, e);
      if (!evaluate(world, &point, given))
        continue;
      if (value != evaluate(world, &point, simple) || value < bounds.min || value > bounds.max)
        g_error("given %s: %s became %s", ls_print_expr(world->arena, given),
                ls_print_expr(world->arena, e), ls_print_expr(world->arena, simple));
    }
  }
}

static void test_intervals_hold(World *world, const void *unused G_GNUC_UNUSED) {
  LsDomain domain = {0};
  for (int v = 1; v < N_VARS; v += 2)
    ls_domain_add(world->arena, &domain, world->vars[v],
                  *ls_known_range_of(world->known, world->vars[v]));
  for (int round = 0; round < N_EXPRESSIONS / 4; round++) {
    const LsExpr *e = random_index(world, 3);
    LsInterval interval = ls_relax(world->known, e, domain);
    for (int i = 0; i < N_POINTS; i++) {
      LsSubst point = random_point(world);
      gint64 value = evaluate(world, &point, e);
      g_assert_cmpint(interval.min ? evaluate(world, &point, interval.min) : value, <=, value);
      g_assert_cmpint(interval.max ? evaluate(world, &point, interval.max) : value, >=, value);
    }
  }
}

/* Reads reverse Polish: the four variables, numbers, and + - * / % < m (minimum). */
static const LsExpr *polish(World *world, const char *text) {
  static const char operators[] = "+-*/%<m";
  static const LsExprKind kinds[] = {LS_EXPR_ADD,      LS_EXPR_SUB, LS_EXPR_MUL, LS_EXPR_FLOORDIV,
                                     LS_EXPR_FLOORMOD, LS_EXPR_LT,  LS_EXPR_MIN};
  static const char variables[] = "ijnk";
  g_auto(GStrv) words = g_strsplit(text, " ", -1);
  LsExprs stack = {0};
  for (char **word = words; *word; word++) {
    const char *operation = strchr(operators, **word);
    const char *variable = strchr(variables, **word);
    const LsExpr *e = variable ? world->vars[variable - variables]
                               : number(world, g_ascii_strtoll(*word, NULL, 10));
    if (operation) {
      stack.len -= 2;
      e = ls_binary(world->arena, kinds[operation - operators], stack.items[stack.len],
                    stack.items[stack.len + 1]);
    }
    ls_list_push(world->arena, &stack, e);
  }
  return stack.items[0];
}

static void test_is_tidy(World *world, const void *unused G_GNUC_UNUSED) {
  static const char *const cases[][2] = {
      {"i 4 / 4 * i 4 % +", "i"},     {"i i 4 / 4 * -", "i % 4"},
      {"j 12 * i + 12 /", "j"},       {"j 12 * i + 24 %", "j % 2 * 12 + i"},
      {"i 2 / 3 %", "i % 6 // 2"},    {"i 2 / 2 /", "i // 4"},
      {"i j + 2 * j -", "i * 2 + j"}, {"i n * k + n /", "i"},
      {"i n * k + n %", "k"},         {"j n / n * j n % +", "j"},
      {"k n <", "T.bool(True)"},      {"n 3 + 4 / 4 * n <", "T.bool(False)"},
      {"j 12 * i + 24 <", "j < 2"},   {"i 4 / 2 <", "i < 8"},
      {"k 1 + n m", "k + 1"},         {"i 7 m 5 m", "T.min(i, 5)"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    const LsExpr *simple = ls_simplify(world->known, polish(world, cases[i][0]));
    g_assert_cmpstr(ls_print_expr(world->arena, simple), ==, cases[i][1]);
    g_assert_true(ls_simplify(world->known, simple) == simple);
  }
}

static void test_overflow_is_left_alone(World *world, const void *unused G_GNUC_UNUSED) {
  const LsExpr *e = polish(world, "j 4611686018427387904 * 4 *");
  g_assert_true(ls_simplify(world->known, e) == e);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add("/simplify/keeps-values", World, NULL, set_up, test_keeps_values, tear_down);
  g_test_add("/simplify/intervals-hold", World, NULL, set_up, test_intervals_hold, tear_down);
  g_test_add("/simplify/is-tidy", World, NULL, set_up, test_is_tidy, tear_down);
  g_test_add("/simplify/overflow", World, NULL, set_up, test_overflow_is_left_alone, tear_down);
  return g_test_run();
}
