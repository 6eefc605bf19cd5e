#include "tests/tensorize/variant.h"

#include "ir/load/load.h"
#include "ir/timeline/verifier.h"

char *changed_text(const char *original, const Change changes[MAX_CHANGES]) {
  GString *text = g_string_new(original);
  for (int i = 0; i < MAX_CHANGES && changes[i].from; i++)
    if (g_string_replace(text, changes[i].from, changes[i].to, 0) == 0)
      g_error("the script has no `%s`", changes[i].from);
  return g_string_free(text, FALSE);
}

char *variant_text(const char *fixture, const Change changes[MAX_CHANGES]) {
  g_autofree char *relative = g_build_filename("fixtures", "tensorize", fixture, NULL);
  g_autofree char *original = NULL;
  g_assert_true(g_file_get_contents(ls_test_path(relative), &original, NULL, NULL));
  return changed_text(original, changes);
}

LsTimeline *load_text(const char *text) {
  g_autoptr(GError) error = NULL;
  LsTimeline *timeline = ls_load_text("test.py", text, -1, NULL, &error);
  g_assert_no_error(error);
  return timeline;
}

void assert_verifies(const char *text) {
  g_autoptr(LsTimeline) timeline = load_text(text);
  ls_timeline_verify(timeline, NULL);
  const LsDiag *error = ls_test_first_error(timeline);
  g_assert_cmpstr(error ? error->message : NULL, ==, NULL);
  LS_EACH (step, timeline->steps)
    if (step->parent >= 0)
      g_assert_true(step->verdict == LS_VERDICT_PROVED || step->verdict == LS_VERDICT_TESTED);
}
