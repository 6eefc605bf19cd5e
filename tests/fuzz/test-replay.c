/* Runs each fuzz target on its seeds and on past findings, whole and cut short. */
#include "tests/fuzz/targets.h"
#include "tests/support/support.h"

#include <glob.h>
#include <string.h>

enum {
  N_CUTS = 3
};

static gboolean run(const LsFuzzTarget *target, const char *bytes, gsize length) {
  g_autoptr(LsArena) arena = ls_arena_new();
  /* A copy of just this length, so that a sanitizer sees any read past its end. */
  g_autofree char *copy = g_memdup2(bytes, length);
  return target->run(arena, (LsFuzzInput){copy, length});
}

/* Returns how many files there are; @n_read counts those that reached the reader. */
static gsize replay(const LsFuzzTarget *target, const char *pattern, int *n_read) {
  glob_t files = {0};
  glob(ls_test_path(pattern), 0, NULL, &files);
  gsize n_files = files.gl_pathc;
  for (gsize i = 0; i < n_files; i++) {
    g_test_message("%s", files.gl_pathv[i]);
    g_autofree char *bytes = NULL;
    gsize length;
    g_assert_true(g_file_get_contents(files.gl_pathv[i], &bytes, &length, NULL));
    *n_read += run(target, bytes, length);
    for (gsize cut = 1; cut < N_CUTS; cut++)
      run(target, bytes, MAX(length * cut / N_CUTS, 1));
  }
  globfree(&files);
  return n_files;
}

static void test_target(const void *data) {
  const LsFuzzTarget *target = data;
  g_autofree char *seeds = NULL;
  g_assert_true(g_file_get_contents(ls_test_path("tests/fuzz/seeds.txt"), &seeds, NULL, NULL));
  g_auto(GStrv) lines = g_strsplit(seeds, "\n", -1);
  gboolean is_listed = FALSE;
  int n_read = 0;
  for (char **line = lines; *line; line++) {
    g_auto(GStrv) words = g_strsplit(*line, " ", 2);
    if (g_strcmp0(words[0], target->name) != 0)
      continue;
    is_listed = TRUE;
    if (words[1])
      g_assert_cmpuint(replay(target, words[1], &n_read), >, 0);
  }
  g_assert_true(is_listed);

  g_autofree char *own = g_strdup_printf("tests/fuzz/inputs/%s/*", target->name);
  replay(target, own, &n_read);
  g_assert_cmpint(n_read, >, 0);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (const LsFuzzTarget *target = ls_fuzz_targets; target->name; target++) {
    g_autofree char *path = g_strconcat("/fuzz/", target->name, NULL);
    g_test_add_data_func(path, target, test_target);
  }
  return g_test_run();
}
