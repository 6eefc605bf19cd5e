#include "ir/timeline/lowering.h"

#include "ir/codegen/lower.h"

void ls_timeline_add_lowering(LsTimeline *timeline) {
  int parent = ls_timeline_last_shown_step(timeline);
  const LsModule *module = parent < 0 ? NULL : ls_timeline_snapshot(timeline, parent)->module;
  if (!module)
    return;
  LsLowered lowered =
      ls_lower(timeline->arena, module, (LsCodegenOptions){.target = ls_natural_target(module)});
  LS_EACH (pass, lowered.steps) {
    LsStep step = {.parent = parent, .title = pass.title, .links = pass.links};
    step.snapshot = (LsSnapshot){.kind = LS_SNAPSHOT_LOOPS, .module = pass.module};
    parent = ls_timeline_add_step(timeline, step)->index;
  }
  if (lowered.failed_pass) {
    LsStep step = {.parent = parent, .title = lowered.failed_pass, .status = LS_STEP_FAILED};
    parent = ls_timeline_add_step(timeline, step)->index;
  }
  LS_EACH (diag, lowered.diagnostics)
    ls_timeline_add_diag(timeline, diag, parent);
}
