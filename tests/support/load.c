#include "ir/load/load.h"
#include "tests/support/support.h"

LsTimeline *ls_test_load(const char *script) {
  g_autofree char *text =
      g_strconcat("import tvm; from tvm import te, tir; from tvm.script import ir as I, tir as T\n",
                  script, NULL);
  g_autoptr(GError) error = NULL;
  LsTimeline *timeline = ls_load_text("test.py", text, -1, NULL, &error);
  g_assert_no_error(error);
  return timeline;
}

LsTimeline *ls_test_load_file(const char *relative) {
  g_autoptr(GError) error = NULL;
  LsTimeline *timeline = ls_load_path(ls_test_path(relative), NULL, &error);
  g_assert_no_error(error);
  return timeline;
}

const LsDiag *ls_test_first_error(const LsTimeline *timeline) {
  LS_EACH (diag, timeline->diagnostics)
    if (diag->severity == LS_SEVERITY_ERROR)
      return diag;
  return NULL;
}

const LsModule *ls_test_result(const LsTimeline *timeline) {
  const LsDiag *error = ls_test_first_error(timeline);
  if (error)
    g_error("line %d: %s: %s", ls_span_position(error->span).line, error->code->name,
            error->message);
  const LsModule *module =
      ls_timeline_snapshot(timeline, ls_timeline_last_shown_step(timeline))->module;
  g_assert_nonnull(module);
  return module;
}
