/* The stored formats: a teacher's lessons, and a learner's progress. */
#include "app/course/progress.h"
#include "app/course/review.h"
#include "tests/support/support.h"

#include <string.h>

#define SAMPLES "fixtures/course/lessons"
#define SAMPLE SAMPLES "/1-unrolling.md"

#define assert_starts(text, start)                                                                 \
  g_assert_cmpstr(g_str_has_prefix((text), (start)) ? (start) : (text), ==, (start))

static char *read_file(const char *path) {
  char *text = NULL;
  g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
  return text;
}

static char *sample_with(const char *old, const char *new) {
  g_autofree char *text = read_file(ls_test_path(SAMPLE));
  GString *changed = g_string_new(text);
  g_assert_cmpuint(g_string_replace(changed, old, new, 0), >, 0);
  return g_string_free(changed, FALSE);
}

static const char *write_file(LsArena *arena, const char *name, const char *text) {
  const char *path = ls_format(arena, "%s/%s", ls_test_folder(), name);
  g_assert_true(g_file_set_contents(path, text, -1, NULL));
  return path;
}

static void test_format_1(void) {
  g_autoptr(LsCourse) course = ls_course_open(ls_test_path(SAMPLES), NULL);
  LsArena *arena = course->arena;
  g_assert_cmpint(course->faults.len, ==, 0);
  const LsLesson *lesson = ls_course_find(course, "unrolling");
  g_assert_true(lesson == ls_course_find(course, "1"));
  g_assert_cmpstr(lesson->title, ==, "Unrolling");
  g_assert_cmpstr(lesson->view, ==, "code");
  g_assert_cmpstr(ls_runs_text(arena, lesson->text.items[0].runs), ==,
                  "A loop of a few iterations can spend more time on counting than on its body. "
                  "`sch.unroll(loop)` has the compiler write it out in full.");
  g_assert_true(lesson->text.items[0].runs.items[1].is_emphasised);
  g_assert_cmpstr(lesson->text.items[1].figure->caption, ==, "The loops of your program.");
  g_assert_cmpstr(ls_runs_text(arena, lesson->goals.items[0].text), ==,
                  "The inner loop has 4 iterations, and is unrolled.");
  g_assert_cmpint(lesson->hints.items[1].items[1].kind, ==, LS_PASSAGE_CODE);
  assert_starts(lesson->start.text, "from tvm import s_tir, te\n");
  g_assert_true(g_str_has_suffix(lesson->solution.text, "sch.unroll(inner)\n"));

  LsTestRun run = ls_test_loopscope(NULL, "course", SAMPLES, "--check", NULL);
  g_assert_cmpstr(run.out, ==, "1 of 1 lesson is sound\n");
  g_assert_cmpint(run.status, ==, 0);
}

static void test_malformed(void) {
  static const char *const cases[][3] = {
      {"---\nformat", "format", "a.md:1: a lesson begins with its keys"},
      {"format: 1", "format: 2\nnew: key", "a.md:1: this lesson has format `2`"},
      {"title:", "titel:", "a.md:3: `titel` is no key here"},
      {"title: Unrolling", "title:", "a.md:3: `title:` is missing"},
      {"view: code", "view code", "a.md:6: expected `key: value`"},
      {"view: code", "compile: x.json", "a.md:6: `x.json` is no machine"},
      {"view: code", "title: Again", "a.md:6: `title` was given on line 3 already"},
      {"annotated-loop", "nonsense", "a.md:5: there is no code `schedule/nonsense`"},
      {"A loop of a few", "> A loop", "a.md:9: a lesson has paragraphs"},
      {"*counting*", "![](x.png)", "a.md:9: a lesson shows no images"},
      {"shows: loops", "shows: cats", "a.md:13: a picture shows "},
      {"of: yours", "cache: 0, 4", "a.md:14: a cache is two numbers"},
      {"of: yours", "of: mine", "a.md:14: a picture is of yours, start or solution"},
      {"## Goals", "## Aims", "a.md:18: `Aims` is no section"},
      {"- The inner", "The inner", "a.md:20: expected a list of goals"},
      {"== 4`", "== 4` or so.", "a.md:20: a goal is a sentence and then a condition"},
      {"spread(Y", "width(Y", "a.md:20: `width` is no measure"},
      {"## Solution", "", "a.md:54: this section has its block of code on line 48 already"},
      {"## Start", "## Wrong answers", "a.md:69: `## Start` is missing"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(LsArena) arena = ls_arena_new();
    g_autoptr(GError) error = NULL;
    g_autofree char *text = sample_with(cases[i][0], cases[i][1]);
    g_assert_null(ls_lesson_parse(arena, "a.md", text, &error));
    assert_starts(error->message, cases[i][2]);
  }
}

static void test_every_truncation(void) {
  g_autofree char *text = read_file(ls_test_path(SAMPLE));
  gsize solution = strstr(text, "## Solution") - text;
  for (gsize length = 0; length < solution; length += 3) {
    g_autoptr(LsArena) arena = ls_arena_new();
    g_assert_null(ls_lesson_parse(arena, "a.md", ls_strndup(arena, text, length), NULL));
  }
}

static void test_unsound(void) {
  static const char *const cases[][3] = {
      {"# Your calls go here.", "sch.unroll(sch.split(i, [3, 4])[1])",
       "a.md:48: the start meets every goal"},
      {"sch.unroll(inner)", "", "a.md:54: the solution misses the goal “The inner loop has 4"},
      {"[3, 1, 4]", "[3, 2, 2]", "a.md:61: this right answer misses the goal"},
      {"sch.unroll(i)", "sch.unroll(sch.split(i, [3, 4])[1])",
       "a.md:67: this wrong answer meets every goal"},
      {"== 4`\n", "== 4`\n- Idle. `guards() == 0`\n", "a.md:21: neither the start nor a wrong"},
      {"shows: loops", "shows: stages", "a.md:12: this picture cannot be drawn"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(LsArena) arena = ls_arena_new();
    g_autofree char *text = sample_with(cases[i][0], cases[i][1]);
    LsStrings faults = ls_lesson_review(arena, ls_lesson_parse(arena, "a.md", text, NULL));
    g_assert_cmpint(faults.len, ==, 1);
    assert_starts(faults.items[0], cases[i][2]);
  }
}

static void test_folder_with_bad_files(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(GError) error = NULL;
  g_autofree char *windows = sample_with("\n", " \r\n");
  write_file(arena, "README.md", "Not a lesson.");
  g_assert_null(ls_course_open(ls_test_folder(), &error));
  g_assert_nonnull(strstr(error->message, "holds no lessons"));

  write_file(arena, "10-last.md", windows);
  write_file(arena, "9-first.md", ls_format(arena, "\xef\xbb\xbf%s", windows));
  write_file(arena, "11-first.md", windows);
  write_file(arena, "12-empty.md", "");
  g_autoptr(LsCourse) course = ls_course_open(ls_test_folder(), NULL);
  g_assert_cmpint(course->lessons.len, ==, 2);
  g_assert_cmpstr(course->lessons.items[0]->name, ==, "first");
  g_assert_cmpint(course->faults.len, ==, 2);
  g_assert_nonnull(strstr(course->faults.items[0], "9-first.md is called `first` too"));
  g_assert_nonnull(strstr(course->faults.items[1], "12-empty.md"));

  LsTestRun run = ls_test_loopscope(NULL, "course", course->folder, "--check", NULL);
  g_assert_true(g_str_has_suffix(run.out, "2 of 4 lessons are sound\n"));
  g_assert_cmpint(run.status, ==, 1);
}

static void test_progress_1(void) {
  g_autoptr(LsCourse) course = ls_course_new_built_in();
  LsArena *arena = course->arena;
  const char *sample = ls_test_path("fixtures/course/progress-1.ini");
  LsProgress progress = ls_progress_read(arena, sample, NULL);
  g_assert_true(progress.is_finished);
  g_assert_cmpint(progress.n_hints, ==, 2);
  g_assert_cmpstr(progress.text, ==, "  # größer\nsch.split(i, factors=[None, 4])  # a\\b\n");

  const char *path = ls_progress_path(arena, course, ls_course_find(course, "tiling"));
  g_assert_true(g_str_has_suffix(path, "/loopscope/progress/built-in/tiling.ini"));
  path = ls_format(arena, "%s/progress/tiling.ini", ls_test_folder());
  g_assert_null(ls_progress_read(arena, path, NULL).text);
  g_assert_true(ls_progress_write(path, progress, NULL));
  g_autofree char *written = read_file(path), *wanted = read_file(sample);
  g_assert_cmpstr(written, ==, wanted);
}

static void test_unreadable_progress_is_kept(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(GError) error = NULL;
  const char *later = "[Progress]\nformat=2\nscript=precious\n";
  const char *path = write_file(arena, "lesson.ini", later);
  g_assert_null(ls_progress_read(arena, path, &error).text);
  g_assert_nonnull(strstr(error->message, "reads only format 1"));
  g_assert_true(ls_progress_write(path, (LsProgress){.n_hints = 1}, NULL));
  g_autofree char *kept = read_file(ls_format(arena, "%s.unread-1", path));
  g_assert_cmpstr(kept, ==, later);

  g_clear_error(&error);
  g_assert_false(ls_progress_write(ls_format(arena, "%s/x.ini", path), (LsProgress){0}, &error));
  assert_starts(error->message, "cannot write ");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/format/lesson-1", test_format_1);
  g_test_add_func("/format/malformed", test_malformed);
  g_test_add_func("/format/every-truncation", test_every_truncation);
  g_test_add_func("/format/unsound", test_unsound);
  g_test_add_func("/format/folder-with-bad-files", test_folder_with_bad_files);
  g_test_add_func("/format/progress-1", test_progress_1);
  g_test_add_func("/format/unreadable-progress-is-kept", test_unreadable_progress_is_kept);
  return g_test_run();
}
