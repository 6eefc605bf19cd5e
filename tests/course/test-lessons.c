/* The built-in course. */
#include "app/course/course.h"
#include "app/course/grade.h"
#include "app/course/review.h"
#include "tests/support/support.h"

#include <string.h>

/* For each lesson, a change to its solution that meets its goals by computing something else. */
static const struct {
  const char *lesson, *old, *new;
} cheats[] = {
    {"loops-and-blocks", "* 2.0", "* 3.0"},
    {"split-and-tails", "in range(27)", "in range(25)"},
    {"reorder-and-locality", "B[vk, vj]", "B[0, vj]"},
    {"tiling", "X[vj, vi]", "X[vi, vj]"},
    {"attach-points", "rows[r + 2, c]", "rows[r + 1, c]"},
    {"inlining", "T.exp(G[r])", "G[r]"},
    {"reading-a-refusal", "T.max(acc[r, c], 0.0)", "acc[r, c]"},
    {"caches-and-scopes", "A[r, s] * B", "A[r, s] + B"},
    {"reductions", "T.grid(2, 64)", "T.grid(2, 32)"},
    {"mixed-precision", "te.sum(", "te.max("},
    {"threads-and-races", "X[v + 1] + ", ""},
    {"tensorize", "C[r, c] = 0.0", "C[r, c] = 1.0"},
    {"fusion", "e[r, c] / total[r]", "e[r, c] * total[r]"},
    {"auto-tiling", "e[r, c] / total[r]", "e[r, c] + total[r]"},
    {"stages", "te.max(acc[y, x], 0.0)", "acc[y, x]"},
    {"workspaces", "pooling_backward(by4", "pooling_forward(by4"},
};

static LsCourse *course;

static int count_passages(LsProse prose, LsPassageKind kind) {
  int count = 0;
  LS_EACH (passage, prose)
    count += passage.kind == kind;
  return count;
}

static void test_is_complete(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  g_assert_cmpstr(ls_strings_join(arena, course->faults, "\n"), ==, "");
  g_assert_cmpint(course->lessons.len, ==, G_N_ELEMENTS(cheats));
  LS_EACH (lesson, course->lessons) {
    g_assert_cmpint(count_passages(lesson->text, LS_PASSAGE_PARAGRAPH), >=, 3);
    g_assert_cmpint(count_passages(lesson->text, LS_PASSAGE_FIGURE), >=, 1);
    g_assert_cmpint(lesson->hints.len, ==, 3);
    g_assert_cmpint(lesson->afterwards.len, >, 0);
    g_assert_cmpint(lesson->right.len, >, 0);
    g_assert_cmpint(lesson->wrong.len, >, 0);
  }
}

/* The solution and the other right answers pass; the start and the wrong answers do not. */
static void test_answers(const void *lesson) {
  g_autoptr(LsArena) arena = ls_arena_new();
  g_assert_cmpstr(ls_strings_join(arena, ls_lesson_review(arena, lesson), "\n"), ==, "");
}

static void test_cheats(void) {
  for (gsize i = 0; i < G_N_ELEMENTS(cheats); i++) {
    g_autoptr(LsArena) arena = ls_arena_new();
    const LsLesson *lesson = ls_course_find(course, cheats[i].lesson);
    g_autoptr(GString) script = g_string_new(lesson->solution.text);
    g_test_message("%s", lesson->name);
    g_assert_cmpuint(g_string_replace(script, cheats[i].old, cheats[i].new, 0), ==, 1);
    g_autoptr(LsGrader) grader = ls_grader_new(lesson);
    LsGrade grade = ls_grade(grader, arena, script->str, NULL);
    g_assert_false(grade.passes);
    g_assert_false(ls_list_last(grade.marks).is_met);
  }
}

static void test_diagnostics_have_lessons(void) {
  static const char *const pairs[][2] = {
      {"attach/output-not-root", "reading-a-refusal"},
      {"attach/recomputed", "attach-points"},
      {"compute/nested-reduction", "mixed-precision"},
      {"tensorize/init", "tensorize"},
      {"verify/race", "threads-and-races"},
      {"workspace/hazard", "workspaces"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(pairs); i++)
    g_assert_cmpstr(ls_course_find_explanation(course, ls_code_find(pairs[i][0]))->name, ==,
                    pairs[i][1]);
  g_assert_null(ls_course_find_explanation(course, ls_code_find("input/syntax")));
  g_assert_nonnull(strstr(ls_test_loopscope(NULL, "explain", "verify/race", NULL).out,
                          "loopscope --lesson threads-and-races"));
}

static void test_taking_a_lesson_in_the_terminal(void) {
  LsTestRun start = ls_test_loopscope(NULL, "course", "--lesson", "tiling", "--start", NULL);
  LsTestRun graded = ls_test_loopscope(start.out, "course", "--lesson=4", "--answer=-", NULL);
  g_assert_cmpint(graded.status, ==, 1);
  g_assert_cmpstr(graded.out, ==,
                  "[ ] No line is fetched twice.\n"
                  "    320 misses\n"
                  "[x] The script has no errors.\n"
                  "[x] It computes what it should.\n");

  LsTestRun solution = ls_test_loopscope(NULL, "course", "--lesson", "tiling", "--solution", NULL);
  graded = ls_test_loopscope(solution.out, "course", "--lesson=tiling", "--answer=-", NULL);
  g_assert_cmpint(graded.status, ==, 0);
  g_assert_cmpint(ls_test_loopscope(NULL, "course", "--lesson=nonsense", NULL).status, ==, 2);
  g_assert_cmpint(ls_test_loopscope(NULL, "course", "--start", NULL).status, ==, 2);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_autoptr(LsCourse) built_in = course = ls_course_new_built_in();
  g_test_add_func("/lessons/is-complete", test_is_complete);
  LS_EACH (lesson, built_in->lessons) {
    g_autofree char *name = g_strconcat("/lessons/answers/", lesson->name, NULL);
    g_test_add_data_func(name, lesson, test_answers);
  }
  g_test_add_func("/lessons/cheats", test_cheats);
  g_test_add_func("/lessons/diagnostics-have-lessons", test_diagnostics_have_lessons);
  g_test_add_func("/lessons/in-the-terminal", test_taking_a_lesson_in_the_terminal);
  return g_test_run();
}
