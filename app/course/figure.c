#include "app/course/figure.h"

#include "app/course/measure.h"
#include "render/graph/graph.h"

/* The step that failed, or else the last. */
static int final_step(const LsTimeline *timeline) {
  LS_EACH (step, timeline->steps)
    if (step->status == LS_STEP_FAILED)
      return step->index;
  return ls_timeline_last_shown_step(timeline);
}

/* It shows a program and not a step, so nothing is marked as changed. */
static LsDrawing draw_graph(LsArena *arena, const LsGraphKind *kind, const LsSpecimen *specimen) {
  const LsTimeline *timeline = specimen->timeline;
  int step = final_step(timeline);
  int shown = step >= 0 ? ls_graph_shown_step(timeline, step, kind) : -1;
  if (shown < 0)
    return (LsDrawing){ls_format(arena, "the script has no graph of its %s", kind->name)};
  const LsModule *module = ls_timeline_snapshot(timeline, shown)->module;
  const LsFunc *func = module ? ls_module_entry(module) : NULL;
  if (module && !func)
    return (LsDrawing){"the script has several functions, and none is `main`"};
  LsPicture *picture = kind->build(arena, timeline, shown, func ? func->name : NULL);
  LS_EACH (diag, timeline->diagnostics)
    if (diag->step == step && diag->severity == LS_SEVERITY_ERROR)
      ls_picture_mark_faults(picture, diag);
  return (LsDrawing){.picture = picture};
}

LsDrawing ls_figure_draw(LsArena *arena, const LsFigure *figure, const LsTimeline *timeline) {
  if (!timeline)
    return (LsDrawing){"the script cannot be read"};
  LsSpecimen specimen = ls_specimen_of(arena, timeline, NULL);
  return draw_graph(arena, ls_graph_kind_find(figure->kind ? figure->kind : "loops"), &specimen);
}
