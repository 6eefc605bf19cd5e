#include "render/graph/graph.h"

#include "ir/core/equal.h"
#include "render/graph/compare.h"
#include "render/graph/operators.h"
#include "render/graph/program.h"
#include "render/graph/stages.h"

static const LsModule *module_of(const LsTimeline *timeline, int step) {
  if (step < 0)
    return NULL;
  return ls_timeline_snapshot(timeline, step)->module;
}

static gboolean has_function(const LsTimeline *timeline, int step) {
  const LsModule *module = module_of(timeline, step);
  return module && module->funcs.len > 0;
}

static LsPicture *build_dataflow(LsArena *arena, const LsTimeline *timeline, int step,
                                 const char *function) {
  return ls_picture_of_dataflow(arena, ls_module_find(module_of(timeline, step), function));
}

static LsPicture *build_loop_tree(LsArena *arena, const LsTimeline *timeline, int step,
                                  const char *function) {
  return ls_picture_of_loop_tree(arena, ls_module_find(module_of(timeline, step), function));
}

static gboolean has_stages(const LsTimeline *timeline, int step) {
  const LsTeSchedule *stages = timeline->steps.items[step]->stages;
  return stages && !stages->call.refused;
}

static LsPicture *build_stages(LsArena *arena, const LsTimeline *timeline, int step,
                               G_GNUC_UNUSED const char *function) {
  const LsStep *shown = timeline->steps.items[step];
  return ls_picture_of_stages(arena, shown->stages, shown->status != LS_STEP_OK);
}

static gboolean has_operators(const LsTimeline *timeline, int step) {
  return ls_timeline_snapshot(timeline, step)->graph != NULL;
}

static LsPicture *build_operators(LsArena *arena, const LsTimeline *timeline, int step,
                                  G_GNUC_UNUSED const char *function) {
  return ls_picture_of_operators(arena, ls_timeline_snapshot(timeline, step)->graph);
}

static const LsGraphKind kinds[] = {
    {"operators", "Operators", has_operators, build_operators, NULL},
    {"stages", "Stages", has_stages, build_stages, NULL},
    {"dataflow", "Dataflow", has_function, build_dataflow, "loops"},
    {"loops", "Loop Tree", has_function, build_loop_tree, NULL},
};

const LsGraphKind *ls_graph_kinds(int *count) {
  *count = G_N_ELEMENTS(kinds);
  return kinds;
}

const LsGraphKind *ls_graph_kind_find(const char *name) {
  for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (g_str_equal(kinds[i].name, name))
      return &kinds[i];
  return NULL;
}

int ls_graph_shown_step(const LsTimeline *timeline, int step, const LsGraphKind *kind) {
  for (; step >= 0; step = timeline->steps.items[step]->parent) {
    if (kind->applies(timeline, step))
      return step;
    if (ls_timeline_snapshot(timeline, step)->kind != LS_SNAPSHOT_NONE)
      break;
  }
  return -1;
}

const LsGraphKind *ls_graph_default_kind(const LsTimeline *timeline, int step) {
  for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (ls_graph_shown_step(timeline, step, &kinds[i]) >= 0)
      return &kinds[i];
  return NULL;
}

static const char *choose_function(const LsModule *after, const LsModule *before,
                                   const char *wanted) {
  if (!after || after->funcs.len == 0)
    return NULL;
  if (wanted && ls_module_find(after, wanted))
    return wanted;
  LS_EACH (func, after->funcs) {
    const LsFunc *old = before ? ls_module_find(before, func->name) : func;
    if (old != func && (!old || !ls_func_equal(old, func)))
      return func->name;
  }
  const LsFunc *entry = ls_module_entry(after);
  return (entry ? entry : after->funcs.items[0])->name;
}

static LsPicture *build_compared(LsArena *arena, const LsTimeline *timeline, int step,
                                 const LsTimeline *base, int base_step, const LsGraphKind *kind,
                                 const char *function) {
  LsPicture *picture = kind->build(arena, timeline, step, function);
  if (base_step < 0)
    return picture;
  if (kind->build == build_operators) {
    ls_picture_mark_operators(picture, ls_timeline_snapshot(base, base_step)->graph,
                              ls_timeline_snapshot(timeline, step)->graph);
    return picture;
  }
  const LsModule *old = module_of(base, base_step);
  gboolean is_new = old && function && !ls_module_find(old, function);
  ls_picture_mark_changes(picture, is_new ? ls_picture_new(arena, function)
                                          : kind->build(arena, base, base_step, function));
  return picture;
}

static void copy_moves(LsPicture *picture, const LsPicture *nested) {
  LS_EACH (node, nested->nodes) {
    int found = node.mark == LS_GRAPH_MARK_MOVED ? ls_picture_find(picture, node.id) : -1;
    if (found >= 0)
      picture->nodes.items[found].mark = LS_GRAPH_MARK_MOVED;
  }
}

LsPicture *ls_graph_against(LsArena *arena, const LsTimeline *timeline, int step,
                            const LsTimeline *base, int base_step, const LsGraphKind *kind,
                            const char *function) {
  int shown = ls_graph_shown_step(timeline, step, kind);
  if (shown < 0)
    return NULL;
  /* A step that failed changed nothing; it shows the function that the one before it did. */
  gboolean did_nothing =
      shown != step && base == timeline && base_step == timeline->steps.items[step]->parent;
  base_step = ls_graph_shown_step(
      base, did_nothing ? timeline->steps.items[shown]->parent : base_step, kind);
  function = choose_function(module_of(timeline, ls_timeline_shown_step(timeline, shown)),
                             module_of(base, base_step), function);
  if (did_nothing)
    base_step = -1;

  LsPicture *picture = build_compared(arena, timeline, shown, base, base_step, kind, function);
  if (kind->moves_from && base_step >= 0)
    copy_moves(picture, build_compared(arena, timeline, shown, base, base_step,
                                       ls_graph_kind_find(kind->moves_from), function));
  LS_EACH (diag, timeline->diagnostics)
    if (diag->step == step)
      ls_picture_mark_faults(picture, diag);
  return picture;
}

LsPicture *ls_graph_of_step(LsArena *arena, const LsTimeline *timeline, int step,
                            const LsGraphKind *kind, const char *function) {
  return ls_graph_against(arena, timeline, step, timeline, timeline->steps.items[step]->parent,
                          kind, function);
}

const LsFunc *ls_graph_kernel_of(const LsTimeline *timeline, int step, LsId node) {
  int shown = ls_timeline_shown_step(timeline, step);
  const LsSnapshot *snapshot = shown >= 0 ? ls_timeline_snapshot(timeline, shown) : NULL;
  if (!snapshot || !snapshot->graph || !snapshot->module)
    return NULL;
  LS_EACH (op, snapshot->graph->nodes)
    if (op.id == node && op.kernel)
      return ls_module_find(snapshot->module, op.kernel);
  return NULL;
}
