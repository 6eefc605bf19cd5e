/* The corpus's scheduled programs: each lowering step, and the compiled C, must give what the
 * interpreter gives for the program. By default a sample is taken; `-m thorough` takes them all. */
#include "ir/load/load.h"
#include "tests/codegen/compare.h"
#include "tests/support/support.h"

#include <cJSON.h>

#define SAMPLE_EVERY 70
#define MAX_WORK 20000000

/* A program with a race, such as a parallel reduction, has no one right answer. */
static void report(const char *path, const char *way, const char *difference) {
  if (!difference || ls_test_loopscope(NULL, "check", "--verify", path, NULL).status != 0)
    return;
  g_test_message("%s, %s: %s", path, way, difference);
  g_test_fail();
}

/* Returns whether the interpreter takes the program, and so whether it was compared. */
static gboolean compare_case(const char *folder, const char *name) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const char *path = ls_format(arena, "%s/%s.py", folder, name);
  g_autoptr(LsTimeline) timeline = ls_load_path(path, NULL, NULL);
  if (ls_test_first_error(timeline))
    return FALSE;
  const LsModule *module = ls_test_result(timeline);
  const LsFunc *func = ls_module_entry(module);
  const LsArguments *expected = ls_test_interpret(arena, func, MAX_WORK);
  if (!expected)
    return FALSE;

  LsCodegenOptions c = {0}, cuda = {.target = LS_TARGET_CUDA}, kernels = {.emulate_kernels = TRUE};
  report(path, "lowered for C", ls_test_compare_steps(arena, module, c, expected));
  report(path, "compiled", ls_test_compare_native(arena, func, c, expected));
  if (ls_natural_target(module) == LS_TARGET_CUDA && ls_generate(arena, module, cuda).text) {
    report(path, "lowered for CUDA", ls_test_compare_steps(arena, module, cuda, expected));
    report(path, "kernels compiled as C", ls_test_compare_native(arena, func, kernels, expected));
  }
  return TRUE;
}

static gboolean has_field(const cJSON *entry, const char *key, const char *value) {
  return g_strcmp0(cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(entry, key)), value) == 0;
}

/* A schedule that is known to change the values may well do so differently once lowered. */
static gboolean is_sound(const cJSON *entry) {
  return has_field(entry, "outcome", "accepted") && !has_field(entry, "values", "differs") &&
         !has_field(entry, "values", "differs once lowered") &&
         !cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(entry, "latent"));
}

static void test_suite(const void *suite) {
  g_autofree char *relative = g_strconcat("../shared/corpus/", suite, NULL);
  const char *folder = ls_test_path(relative);
  g_autofree char *index_path = g_build_filename(folder, "index.json", NULL);
  g_autofree char *text = NULL;
  if (!g_file_get_contents(index_path, &text, NULL, NULL)) {
    g_test_skip("there is no corpus");
    return;
  }
  cJSON *index = cJSON_Parse(text);
  const cJSON *entry;
  int seen = 0, compared = 0;
  cJSON_ArrayForEach (entry, index) {
    const char *name = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(entry, "name"));
    if (is_sound(entry) && (seen++ % SAMPLE_EVERY == 0 || g_test_thorough()))
      compared += compare_case(folder, name);
  }
  cJSON_Delete(index);
  g_test_message("compared %d of %d programs", compared, seen);
  g_assert_cmpint(compared, >, 0);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/codegen/corpus/schedule", "schedule", test_suite);
  g_test_add_data_func("/codegen/corpus/stages", "stages", test_suite);
  g_test_add_data_func("/codegen/corpus/tensorize", "tensorize", test_suite);
  g_test_add_data_func("/codegen/corpus/tuned", "tuned", test_suite);
  return g_test_run();
}
