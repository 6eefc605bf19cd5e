/* From a kernel's solution to its schedule: measuring, and a step for the pick and for each of its
 * closest rivals. */
#include "ir/compile/stages.h"
#include "ir/text/amounts.h"
#include "ir/tiling/operations.h"

#include <string.h>

enum {
  MODELLED_RIVALS = 2,
  MEASURED_RIVALS = 7,
};

typedef struct {
  const LsCompileOptions *options;
  const char *kernel;
} Progress;

static void report_progress(int done, int total, void *data) {
  const Progress *progress = data;
  if (progress->options->progress)
    progress->options->progress(progress->kernel, done, total, progress->options->progress_data);
}

static void measure(LsCompiler *self, LsKernel *kernel) {
  LsTuneOptions options = ls_flags_tune_options(&self->result->flags);
  options.progress = report_progress;
  options.progress_data = &(Progress){&self->options, kernel->name};
  options.cancellable = self->options.cancellable;
  report_progress(0, 1, options.progress_data);
  g_autoptr(GError) error = NULL;
  const LsTilingSolution *tuned =
      ls_tiling_tune(self->arena, kernel->problem, kernel->solution, options, &error);
  if (tuned) {
    kernel->solution = tuned;
    kernel->chosen = tuned->pick;
  } else if (!g_cancellable_is_cancelled(options.cancellable) && !self->has_failed_to_measure) {
    self->has_failed_to_measure = TRUE;
    ls_compiler_warn(self,
                     ls_diag_new(self->arena, "compile/not-measured", (LsSpan){0},
                                 "`%s` keeps the model's tiles, since it could not be timed: %s",
                                 kernel->name, error->message),
                     self->step);
  }
}

static void apply_pin(LsCompiler *self, LsKernel *kernel, LsChoice choice) {
  LsTileAxes axes = kernel->problem->axes;
  for (int i = 0; i < axes.len; i++)
    if (choice.tiles[i] < 1 || choice.tiles[i] > axes.items[i].extent)
      return;
  LsCost cost = ls_problem_estimate(self->arena, kernel->problem, &choice).cost;
  choice.cores = cost.cores;
  if (!ls_choice_equal(&choice, &kernel->chosen.choice))
    kernel->chosen = (LsTileCandidate){choice, cost};
}

/* Those that were timed come before those that were not. */
static int compare_candidates(const void *a, const void *b) {
  const LsTileCandidate *x = a, *y = b;
  if ((x->measured_seconds > 0) != (y->measured_seconds > 0))
    return x->measured_seconds > 0 ? -1 : 1;
  if (x->measured_seconds != y->measured_seconds)
    return x->measured_seconds < y->measured_seconds ? -1 : 1;
  if (x->cost.cycles != y->cost.cycles)
    return x->cost.cycles < y->cost.cycles ? -1 : 1;
  return memcmp(&x->choice, &y->choice, sizeof x->choice);
}

/* Whether some tile of one is at least twice that of the other. */
static gboolean are_far_apart(const LsChoice *a, const LsChoice *b) {
  for (int i = 0; i < LS_MAX_TILE_AXES; i++)
    if (a->tiles[i] != b->tiles[i] &&
        MAX(a->tiles[i], b->tiles[i]) >= 2 * MIN(a->tiles[i], b->tiles[i]))
      return TRUE;
  return FALSE;
}

/* The best that were timed, or else the best that are not just the pick with a small change. */
static LsTileCandidates rivals_of(LsArena *arena, const LsKernel *kernel) {
  gboolean is_measured = kernel->solution->pick.measured_seconds > 0;
  LsTileCandidates rivals = {0};
  LS_EACH (candidate, kernel->solution->candidates)
    if (candidate.cost.fit == LS_FIT_YES && (candidate.measured_seconds > 0) == is_measured &&
        !ls_choice_equal(&candidate.choice, &kernel->chosen.choice))
      ls_list_push(arena, &rivals, candidate);
  if (rivals.len > 1)
    qsort(rivals.items, rivals.len, sizeof *rivals.items, compare_candidates);
  LsTileCandidates shown = {0};
  LS_EACH (rival, rivals) {
    gboolean is_distinct = are_far_apart(&rival.choice, &kernel->chosen.choice);
    LS_EACH (other, shown)
      is_distinct &= are_far_apart(&rival.choice, &other.choice);
    if (is_measured ? shown.len < MEASURED_RIVALS : is_distinct && shown.len < MODELLED_RIVALS)
      ls_list_push(arena, &shown, rival);
  }
  return shown;
}

static const char *title_of(LsArena *arena, const LsKernel *kernel, const char *verb,
                            const LsTileCandidate *candidate) {
  const char *figure =
      candidate->measured_seconds > 0
          ? ls_format(arena, "%s measured", ls_seconds_text(arena, candidate->measured_seconds))
          : ls_format(arena, "%.0f cycles modelled", candidate->cost.cycles);
  return ls_format(arena, "%s %s: %s on %s, %s", verb, kernel->name,
                   ls_choice_text(arena, kernel->problem, &candidate->choice),
                   ls_counted(arena, candidate->cost.cores, "core"), figure);
}

/* Makes @scheduler's function the kernel's, and adds a step for it unless @title is NULL. */
static int commit(LsCompiler *self, LsKernel *kernel, const LsScheduler *scheduler,
                  const LsFunc *before, const char *title) {
  kernel->func = ls_scheduler_func(scheduler);
  if (!title)
    return self->step;
  LsStep *step = ls_compiler_add_step(self, title);
  step->links = ls_scheduler_links(scheduler, before);
  kernel->first_step = kernel->first_step < 0 ? step->index : kernel->first_step;
  kernel->last_step = step->index;
  return step->index;
}

static void show_rivals(LsCompiler *self, LsDraft *draft) {
  LsKernel *kernel = &draft->kernel;
  const LsFunc *untiled = kernel->func;
  LsTileCandidates rivals = rivals_of(self->arena, kernel);
  LS_EACH (rival, rivals) {
    LsScheduler scheduler = ls_draft_schedule(self->arena, draft, &rival.choice, NULL);
    if (scheduler.refusal)
      continue;
    int step =
        commit(self, kernel, &scheduler, untiled, title_of(self->arena, kernel, "try", &rival));
    ls_list_push(self->arena, &kernel->shown, (LsShownChoice){step, rival.choice});
  }
  kernel->func = untiled;
}

static void warn_unscheduled(LsCompiler *self, LsKernel *kernel, const LsDiag *refusal) {
  ls_compiler_warn(self,
                   ls_diag_new(self->arena, "compile/unscheduled",
                               kernel->operators.items[0]->nest->span, "`%s` is left untiled: %s",
                               kernel->name, refusal->message),
                   self->step);
  kernel->plan = NULL;
  kernel->problem = NULL;
  kernel->solution = NULL;
  kernel->chosen =
      (LsTileCandidate){.cost = ls_estimate(self->arena, self->context.machine,
                                            (LsTiledProgram){kernel->func}, self->context.sizes)
                                    .cost};
}

static void list_tiles(LsCompiler *self, LsKernel *kernel) {
  LsKnown known =
      ls_known_size_values(ls_known_new(self->arena), self->context.whole, self->context.sizes);
  LsPlanAxes axes = kernel->plan->axes;
  for (int i = 0; i < axes.len; i++)
    ls_list_push(self->arena, &kernel->tiles,
                 axes.items[i].kind == LS_PLAN_WHOLE ? ls_known_extent(known, axes.items[i].extent)
                                                     : kernel->chosen.choice.tiles[i]);
}

static void inline_kernel(LsCompiler *self, LsDraft *draft, gboolean has_steps) {
  LsArena *arena = self->arena;
  LsKernel *kernel = &draft->kernel;
  if (draft->inlined.calls.len == 0)
    return;
  LsStrings inlined = ls_operator_names(arena, kernel->plan->inlined);
  const char *title =
      inlined.len == 0  ? ls_format(arena, "make the buffers of %s local", kernel->name)
      : inlined.len > 3 ? ls_format(arena, "inline %d operators in %s", inlined.len, kernel->name)
                        : ls_format(arena, "inline %s in %s", ls_strings_join(arena, inlined, ", "),
                                    kernel->name);
  self->step = commit(self, kernel, &draft->inlined, kernel->func, has_steps ? title : NULL);
  ls_list_extend(arena, &kernel->calls, draft->inlined.calls);
}

void ls_compiler_tile(LsCompiler *self, LsDraft *draft, gboolean has_steps) {
  LsArena *arena = self->arena;
  LsKernel *kernel = &draft->kernel;
  if (draft->inlined.refusal)
    warn_unscheduled(self, kernel, draft->inlined.refusal);
  if (!kernel->solution)
    return;
  if (ls_flags_get(&self->result->flags, LS_FLAG_ENABLE_PGO))
    measure(self, kernel);
  LS_EACH (pin, self->options.pins)
    if (g_str_equal(pin.kernel, kernel->name))
      apply_pin(self, kernel, pin.choice);

  inline_kernel(self, draft, has_steps);
  LsScheduler scheduler = ls_draft_schedule(arena, draft, &kernel->chosen.choice, NULL);
  if (scheduler.refusal) {
    warn_unscheduled(self, kernel, scheduler.refusal);
    return;
  }
  if (has_steps)
    show_rivals(self, draft);
  self->step = commit(self, kernel, &scheduler, kernel->func,
                      has_steps ? title_of(arena, kernel, "tile", &kernel->chosen) : NULL);
  if (has_steps)
    ls_list_push(arena, &kernel->shown, (LsShownChoice){self->step, kernel->chosen.choice});
  ls_list_extend(arena, &kernel->calls, scheduler.calls);
  list_tiles(self, kernel);
  if (kernel->chosen.cost.fit != LS_FIT_YES)
    ls_compiler_warn(self,
                     ls_diag_new(arena, "compile/no-fit", kernel->operators.items[0]->nest->span,
                                 "a tile of `%s` needs %" G_GINT64_FORMAT
                                 " bytes, and the local buffer of `%s` has %" G_GINT64_FORMAT,
                                 kernel->name, kernel->chosen.cost.buffer_bytes,
                                 self->context.machine->name,
                                 self->context.machine->hardware.buffer_bytes),
                     self->step);
}
