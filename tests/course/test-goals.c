/* The language of goals, with each measure's value worked out by hand. */
#include "app/course/condition.h"
#include "app/course/film.h"
#include "tests/support/support.h"

#include <string.h>

/* Y[i] = sum of exp(X[k, i]) over 6 rows, for 10 columns in tiles of 4. */
static const char script[] = "X = te.placeholder((6, 10), 'float16', name='X')\n"
                             "E = te.compute((6, 10), lambda k, i: te.exp(X[k, i]), name='E')\n"
                             "k = te.reduce_axis((0, 6), name='k')\n"
                             "Y = te.compute((10,), lambda i: te.sum(E[k, i], axis=k), name='Y')\n"
                             "sch = tir.Schedule(te.create_prim_func([X, Y]))\n"
                             "i, k = sch.get_loops(sch.get_block('Y'))\n"
                             "i0, i1 = sch.split(i, factors=[None, 4])\n"
                             "sch.set_scope(sch.get_block('E'), 0, 'local')\n"
                             "sch.compute_at(sch.get_block('E'), i1)\n"
                             "sch.parallel(i0)\n";

static void test_measures(void) {
  static const struct {
    const char *condition;
    gboolean holds;
    const char *account;
  } cases[] = {
      {"loops(Y) == 3 4 6", TRUE, "`Y` lies in loops of 3 × 4 × 6"},
      {"loops(Y) == * 4 *", TRUE},
      {"loops(Y) == ... 6", TRUE},
      {"loops(Y) == ... 3 ...", TRUE},
      {"loops(Y) == ... 4", FALSE},
      {"loops(Y) != 3 4", TRUE},
      {"loops(Z) != 1", FALSE, "there is no block `Z`"},
      {"spread(Y, parallel) == 3", TRUE, "`Y` is spread over 3 parallel iterations"},
      {"spread(*, serial) == 24", TRUE},
      {"spread(Y, threadIdx*) > 1", FALSE, "`Y` lies in no threadIdx* loop"},
      {"guards() == 2", TRUE, "2 guards"},
      {"nests() == 1", TRUE, "1 loop nest"},
      {"temporaries(*) == 1", TRUE, "1 temporary: `E_local`"},
      {"live(@local) == 6", TRUE, "6 elements in `local` memory"},
      {"live(@shared) == 0", TRUE},
      {"accumulator_bits() >= 32", FALSE, "`Y` accumulates in float16"},
      {"intrinsic_calls() == 0", TRUE},
      {"reads(X) == 60", TRUE, "60 reads of `X`"},
      {"writes(Y) == 70", TRUE, "70 writes to `Y`"},
      {"evaluations(exp) == 60", TRUE},
      {"jumps(X) == 59 and jumps(Y) == 0", TRUE, "59 jumps in `X`; 0 jumps in `Y`"},
      {"misses(100, 10) == 13", TRUE, "13 misses"}, /* each row of X and of E once, and Y */
      {"misses(1, 10) == 250", TRUE},               /* 12 for E and 13 for Y, in each column */
      {"diagnostics(*) == 0", TRUE},
      {"reads(X) < 60", FALSE},
      {"reads(X) <= 60 and reads(X) >= 60 and reads(X) > 59 and reads(X) != 1", TRUE},
      {"reads(X) == 60 and nests() == 2", FALSE},
  };
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(LsTimeline) timeline = ls_test_load(script);
  g_assert_null(ls_test_first_error(timeline));
  LsSpecimen specimen = ls_specimen_of(arena, timeline, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    LsConditions conditions = {0};
    const char *account;
    g_assert_cmpstr(ls_conditions_parse(arena, cases[i].condition, &conditions), ==, NULL);
    gboolean holds = ls_conditions_hold(conditions, &specimen, &account);
    g_test_message("%s: %s", cases[i].condition, account);
    g_assert_cmpint(holds, ==, cases[i].holds);
    if (cases[i].account)
      g_assert_cmpstr(account, ==, cases[i].account);
  }
}

/* The film ends on the count that the goal measures. */
static void test_film(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(LsTimeline) timeline = ls_test_load(script);
  LsSpecimen specimen = ls_specimen_of(arena, timeline, NULL);
  const char *obstacle;
  const LsFilm *film = ls_film_new(&specimen, (LsStrings){0}, (LsToyCache){1, 10}, &obstacle);
  g_assert_cmpint(film->buffers.len, ==, 3);
  LsSketch *first = ls_film_sketch(arena, film, 0, 300, FALSE);
  LsSketch *last = ls_film_sketch(arena, film, film->ends.len - 1, 300, TRUE);
  g_assert_cmpstr(first->title, ==, "Store 1 of 130: 2 misses so far");
  g_assert_cmpstr(last->title, ==, "Store 130 of 130: 250 misses so far");
  g_assert_cmpfloat(first->height, ==, last->height);
  g_assert_null(ls_film_new(&specimen, LS_LIST_OF(LsStrings, "Z"), (LsToyCache){0}, &obstacle));
}

static void test_without_a_program(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(LsTimeline) timeline = ls_test_load("x = (");
  LsSpecimen specimen = ls_specimen_of(arena, timeline, NULL);
  LsConditions conditions = {0};
  const char *account;
  ls_conditions_parse(arena, "guards() == 0 and reads(X) < 5", &conditions);
  g_assert_false(ls_conditions_hold(conditions, &specimen, &account));
  g_assert_cmpstr(account, ==, "there is no loop program to measure");
}

static void test_bad_conditions(void) {
  static const char *const cases[][2] = {
      {"", "the condition is empty"},
      {"Y", "`Y` is no condition"},
      {"guards() == 0 and ", "is no condition"},
      {"speed() > 1", "`speed` is no measure; the measures are loops, spread"},
      {"spread(Y) == 1", "written `spread(block, kind)`"},
      {"reads(\"X\") == 1", "names take no quotes"},
      {"misses(0, 4) < 9", "`line_count` is a number from 1 to 4096, not `0`"},
      {"guards() = 0", "not `=`"},
      {"loops(Y) < 4", "`loops` is compared with == or !="},
      {"guards() == *", "`*` is no whole number"},
      {"guards() == 1 2", "compared with one number"},
      {"guards() ==", "compared with one number"},
      {"loops(Y) == ... ... ...", "twice at most"},
  };
  g_autoptr(LsArena) arena = ls_arena_new();
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    const char *fault = ls_conditions_parse(arena, cases[i][0], &(LsConditions){0});
    g_assert_cmpstr(fault && strstr(fault, cases[i][1]) ? cases[i][1] : fault, ==, cases[i][1]);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/goals/measures", test_measures);
  g_test_add_func("/goals/film", test_film);
  g_test_add_func("/goals/without-a-program", test_without_a_program);
  g_test_add_func("/goals/bad-conditions", test_bad_conditions);
  return g_test_run();
}
