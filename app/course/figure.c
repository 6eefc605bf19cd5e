#include "app/course/figure.h"

#include "app/course/measure.h"
#include "render/graph/graph.h"
#include "render/tiles/grids.h"

/* A grid shrinks to this; one that is lower is not padded to it. */
#define TILES_HEIGHT 280

/* The step that failed, or else the last. */
static int final_step(const LsTimeline *timeline) {
  LS_EACH (step, timeline->steps)
    if (step->status == LS_STEP_FAILED)
      return step->index;
  return ls_timeline_last_shown_step(timeline);
}

/* It shows a program and not a step, so nothing is marked as changed. */
static LsFigureDrawing draw_graph(LsArena *arena, const LsGraphKind *kind,
                                  const LsSpecimen *specimen) {
  const LsTimeline *timeline = specimen->timeline;
  int step = final_step(timeline);
  int shown = step >= 0 ? ls_graph_shown_step(timeline, step, kind) : -1;
  if (shown < 0)
    return (LsFigureDrawing){ls_format(arena, "the script has no graph of its %s", kind->name)};
  const LsModule *module = ls_timeline_snapshot(timeline, shown)->module;
  const LsFunc *func = module ? ls_module_entry(module) : NULL;
  if (module && !func)
    return (LsFigureDrawing){"the script has several functions, and none is `main`"};
  LsPicture *picture = kind->build(arena, timeline, shown, func ? func->name : NULL);
  LS_EACH (diag, timeline->diagnostics)
    if (diag->step == step && diag->severity == LS_SEVERITY_ERROR)
      ls_picture_mark_faults(picture, diag);
  return (LsFigureDrawing){.picture = picture};
}

static gboolean has_buffer(const LsTour *tour, const char *name) {
  LS_EACH (buffer, tour->buffers)
    if (g_str_equal(buffer.buffer->name, name))
      return TRUE;
  return FALSE;
}

static LsFigureDrawing draw_tiles(LsArena *arena, LsStrings buffers, const LsFunc *func) {
  const LsTour *tour = ls_tour_new(arena, func, NULL);
  gboolean has_any = buffers.len == 0;
  LS_EACH (name, buffers)
    has_any |= has_buffer(tour, name);
  if (!has_any || tour->n_stops == 0)
    return (LsFigureDrawing){"the program uses none of the buffers to show"};
  return (LsFigureDrawing){.tour = tour};
}

LsFigureDrawing ls_figure_draw(LsArena *arena, const LsFigure *figure, const LsTimeline *timeline) {
  if (!timeline)
    return (LsFigureDrawing){"the script is empty"};
  LsSpecimen specimen = ls_specimen_of(arena, timeline, NULL);
  if (figure->kind)
    return draw_graph(arena, ls_graph_kind_find(figure->kind), &specimen);
  if (!specimen.func)
    return (LsFigureDrawing){"the script has no loop program"};
  if (figure->by_tiles)
    return draw_tiles(arena, figure->buffers, specimen.func);
  LsFigureDrawing drawing = {0};
  drawing.film = ls_film_new(&specimen, figure->buffers, figure->cache, &drawing.obstacle);
  return drawing;
}

gint64 ls_drawing_count_frames(const LsFigureDrawing *drawing) {
  return drawing->tour ? drawing->tour->n_stops : drawing->film ? drawing->film->ends.len : 0;
}

LsSketch *ls_drawing_sketch(LsArena *arena, const LsFigureDrawing *drawing, const LsFigure *figure,
                            gint64 frame, double width, gboolean dark) {
  if (drawing->film)
    return ls_film_sketch(arena, drawing->film, frame, width, dark);
  LsGridsOptions options = {width, .buffers = figure->buffers, .is_whole = TRUE};
  const LsGrids *grids = ls_grids_new(arena, drawing->tour, frame, &options);
  options.height = TILES_HEIGHT;
  if (grids->height > TILES_HEIGHT)
    grids = ls_grids_new(arena, drawing->tour, frame, &options);
  return ls_grids_sketch(arena, grids, &(LsGridsStyle){.dark = dark});
}
