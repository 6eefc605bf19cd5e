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

static gboolean has_buffer(const LsTour *tour, const char *name) {
  LS_EACH (buffer, tour->buffers)
    if (g_str_equal(buffer.buffer->name, name))
      return TRUE;
  return FALSE;
}

static LsDrawing draw_animation(LsArena *arena, const LsFigure *figure,
                                const LsSpecimen *specimen) {
  LsStrings buffers = figure->buffers;
  LsTourOptions options = {.depth = figure->by_tiles ? 0 : LS_MAX_SLOTS};
  const LsTour *tour = specimen->func ? ls_tour_new(arena, specimen->func, &options) : NULL;
  if (!tour || tour->n_stops == 0)
    return (LsDrawing){"the script has no loop program"};
  gboolean has_any = buffers.len == 0;
  LS_EACH (name, buffers)
    has_any |= has_buffer(tour, name);
  if (!has_any)
    return (LsDrawing){ls_format(arena, "the program has no buffer `%s`", buffers.items[0])};
  return (LsDrawing){.tour = tour};
}

LsDrawing ls_figure_draw(LsArena *arena, const LsFigure *figure, const LsTimeline *timeline) {
  if (!timeline)
    return (LsDrawing){"the script is empty"};
  LsSpecimen specimen = ls_specimen_of(arena, timeline, NULL);
  return figure->kind ? draw_graph(arena, ls_graph_kind_find(figure->kind), &specimen)
                      : draw_animation(arena, figure, &specimen);
}
