#include "render/tiles/study.h"

#include "ir/core/walk.h"
#include "ir/text/amounts.h"
#include "ir/tiling/operations.h"

#include <stdlib.h>
#include <string.h>

enum {
  MAX_FINALISTS = 8,
  N_SPREAD_BANDS = 5,
  MAX_SPREAD_SLOWDOWN = 10,
  /* Each choice of a schedule is replayed, where a kernel's cost has a closed form. */
  MAX_SCHEDULE_CANDIDATES = 300,
  MAX_KERNEL_CANDIDATES = 700,
};

static LsTiledProgram build_unchanged(LsArena *arena G_GNUC_UNUSED,
                                      const LsChoice *choice G_GNUC_UNUSED, void *func) {
  return (LsTiledProgram){.func = func};
}

static void study_as_it_is(LsArena *arena, LsTileStudy *study, const LsFunc *func,
                           const LsMachine *machine, LsSizes sizes) {
  study->func = func;
  study->problem =
      ls_schedule_problem(arena, machine, (LsTileAxes){0}, ls_tiling_sizes(arena, func, sizes),
                          build_unchanged, (void *)func);
}

/* The step's own, or else the one that is wanted, or else the largest that is tiled. */
static int choose_kernel(LsKernels kernels, int step, const char *wanted) {
  int chosen = 0;
  for (int i = 0; i < kernels.len; i++)
    if (kernels.items[i]->problem &&
        (!kernels.items[chosen]->problem ||
         kernels.items[i]->operators.len > kernels.items[chosen]->operators.len))
      chosen = i;
  for (int i = 0; i < kernels.len; i++)
    if (g_strcmp0(kernels.items[i]->name, wanted) == 0)
      chosen = i;
  for (int i = 0; i < kernels.len; i++)
    if (step >= kernels.items[i]->first_step && step <= kernels.items[i]->last_step)
      chosen = i;
  return chosen;
}

static void study_kernel(LsArena *arena, LsTileStudy *study, const char *wanted) {
  const LsCompilation *compilation = study->timeline->compilation;
  LS_EACH (kernel, compilation->kernels)
    ls_list_push(arena, &study->subjects, kernel->name);
  study->subject = choose_kernel(compilation->kernels, study->step, wanted);
  const LsKernel *kernel = study->kernel = compilation->kernels.items[study->subject];
  if (!kernel->problem) {
    study_as_it_is(arena, study, kernel->func, compilation->machine, compilation->sizes);
    return;
  }
  study->func = kernel->func;
  study->problem = kernel->problem;
  study->current = kernel->chosen.choice;
  LS_EACH (shown, kernel->shown)
    if (shown.step == study->step)
      study->current = shown.choice;
}

static void study_schedule(LsArena *arena, LsTileStudy *study, const LsModule *module,
                           LsTileStudyOptions options) {
  const LsFactors *factors =
      ls_factors_of_step(arena, study->timeline, study->step, options.machine, options.sizes);
  const LsFunc *scheduled =
      factors ? ls_factors_apply(arena, factors, &factors->current).program.func : NULL;
  const LsFunc *func = options.subject ? ls_module_find(module, options.subject) : NULL;
  if (!func)
    func = scheduled ? scheduled : module->funcs.items[0];
  LS_EACH (each, module->funcs)
    ls_list_push(arena, &study->subjects, each->name);
  study->subject = ls_list_find(module->funcs, func);
  if (!factors || func != scheduled) {
    study_as_it_is(arena, study, func, options.machine, options.sizes);
    return;
  }
  study->func = func;
  study->factors = factors;
  study->problem = factors->problem;
  study->current = factors->current;
}

const LsTileStudy *ls_tile_study_new(LsArena *arena, const LsTimeline *timeline, int step,
                                     LsTileStudyOptions options) {
  LsTileStudy *study = ls_new(arena, LsTileStudy);
  *study = (LsTileStudy){.timeline = timeline, .step = ls_timeline_shown_step(timeline, step)};
  if (study->step < 0)
    return NULL;
  const LsCompilation *compilation = timeline->compilation;
  const LsModule *module = ls_timeline_snapshot(timeline, study->step)->module;
  if (compilation && compilation->kernels.len > 0 && study->step >= compilation->first_step &&
      study->step <= compilation->last_step)
    study_kernel(arena, study, options.subject);
  else if (module && module->funcs.len > 0)
    study_schedule(arena, study, module, options);
  return study->func ? study : NULL;
}

gboolean ls_tile_study_choices_match(const LsTileStudy *study, const LsChoice *a,
                                     const LsChoice *b) {
  return memcmp(a->tiles, b->tiles, sizeof *a->tiles * study->problem->axes.len) == 0 &&
         (!study->kernel || !a->cores || !b->cores || a->cores == b->cores);
}

LsTileTrial ls_tile_study_try(LsArena *arena, const LsTileStudy *study, const LsChoice *choice) {
  const LsTilingProblem *problem = study->problem;
  LsTileTrial trial = {.choice = *choice};
  if (problem->kernel) {
    trial.estimate = ls_problem_estimate(arena, problem, choice);
    trial.choice.cores = trial.estimate.cost.cores;
  }
  if (study->factors) {
    LsRefactored applied = ls_factors_apply(arena, study->factors, choice);
    trial.program = applied.program;
    if (applied.refusal && applied.refusal->span.source)
      trial.refusal =
          ls_format(arena, "line %d would fail: %s", ls_span_position(applied.refusal->span).line,
                    applied.refusal->message);
    else if (applied.refusal)
      trial.refusal = applied.refusal->message;
  } else {
    trial.program = problem->build(arena, &trial.choice, problem->build_data);
  }
  if (!trial.program.func) {
    trial.refusal = trial.refusal ? trial.refusal : "the schedule does not accept these tiles";
    trial.estimate = (LsEstimate){.cost.fit = LS_FIT_REFUSED};
  } else if (!problem->kernel) {
    trial.estimate = ls_estimate(arena, problem->machine, trial.program, problem->sizes);
  }
  return trial;
}

LsTourOptions ls_tile_study_tour_options(const LsTileStudy *study, const LsTileTrial *trial) {
  return (LsTourOptions){.sizes = study->problem->sizes,
                         .cores = (int)study->problem->machine->hardware.cores,
                         .tile_loops = trial->program.tile_loops};
}

typedef struct {
  LsId id;
  int kind; /* an LsStmtKind, or -1 for a buffer */
  const char *name;
} Named;

typedef struct {
  LsArena *arena;
  LS_LIST(Named) nodes;
} Census;

static void count_buffer(Census *census, const LsBuffer *buffer) {
  if (buffer)
    ls_list_push(census->arena, &census->nodes, (Named){buffer->id, -1, buffer->name});
}

static gboolean count_stmt(const LsStmt *stmt, void *data) {
  Census *census = data;
  if (ls_stmt_name(stmt))
    ls_list_push(census->arena, &census->nodes, (Named){stmt->id, stmt->kind, ls_stmt_name(stmt)});
  if (stmt->kind == LS_STMT_BLOCK)
    LS_EACH (buffer, stmt->block.allocations)
      count_buffer(census, buffer);
  return TRUE;
}

static Census take_census(LsArena *arena, const LsFunc *func) {
  Census census = {arena};
  LS_EACH (param, func->params)
    count_buffer(&census, param.buffer);
  ls_stmt_walk(func->root, count_stmt, &census);
  return census;
}

static gboolean are_namesakes(Named a, Named b) {
  return a.kind == b.kind && g_str_equal(a.name, b.name);
}

/* Loops share names, so the third `ax0` stands for the third `ax0`. */
LsId ls_tile_study_counterpart(const LsFunc *from, const LsFunc *to, LsId id) {
  if (from == to || id == 0)
    return id;
  g_autoptr(LsArena) arena = ls_arena_new();
  Census here = take_census(arena, from), there = take_census(arena, to);
  int position = 0, namesakes = 0;
  while (position < here.nodes.len && here.nodes.items[position].id != id)
    position++;
  if (position == here.nodes.len)
    return 0;
  Named wanted = here.nodes.items[position];
  for (int i = 0; i < position; i++)
    namesakes += are_namesakes(here.nodes.items[i], wanted);
  LS_EACH (node, there.nodes)
    if (are_namesakes(node, wanted) && namesakes-- == 0)
      return node.id;
  return 0;
}

static void add_measured(LsArena *arena, const LsTileStudy *study, LsTileSurvey *survey,
                         LsTileCandidates candidates) {
  LS_EACH (candidate, candidates)
    if (candidate.measured_seconds > 0 &&
        ls_tile_study_measured_seconds(study, survey, &candidate.choice) == 0)
      ls_list_push(arena, &survey->measured, candidate);
}

const LsTileSurvey *ls_tile_study_survey(LsArena *arena, const LsTileStudy *study,
                                         LsSolveOptions options, GCancellable *cancellable) {
  LsTileSurvey *survey = ls_new(arena, LsTileSurvey);
  for (options.algorithm = 0; (int)options.algorithm < LS_PICK_MEASURED; options.algorithm++)
    survey->picks[options.algorithm] = ls_tiling_solve(arena, study->problem, options, cancellable);
  survey->candidates = ls_tiling_survey(
      arena, study->problem, study->kernel ? MAX_KERNEL_CANDIDATES : MAX_SCHEDULE_CANDIDATES,
      cancellable);
  const LsTilingSolution *compiled = study->kernel ? study->kernel->solution : NULL;
  if (compiled && compiled->pick.measured_seconds > 0) {
    survey->picks[LS_PICK_MEASURED] = compiled;
    add_measured(arena, study, survey, compiled->candidates);
  }
  return g_cancellable_is_cancelled(cancellable) ? NULL : survey;
}

static const LsTilingSolution *fastest_of(LsArena *arena, const LsTileStudy *study,
                                          const LsTileSurvey *timed,
                                          const LsTilingSolution *modelled) {
  LsTilingSolution *fastest = ls_arena_copy(arena, modelled, sizeof *modelled);
  fastest->pick = timed->measured.items[0];
  LS_EACH (candidate, timed->measured)
    if (candidate.measured_seconds < fastest->pick.measured_seconds)
      fastest->pick = candidate;
  const char *tiles = ls_choice_text(arena, study->problem, &fastest->pick.choice);
  if (study->kernel)
    tiles = ls_format(arena, "%s on %s", tiles,
                      ls_counted(arena, (int)fastest->pick.cost.cores, "core"));
  const char *algorithm = ls_tiling_algorithm_name(modelled->options.algorithm);
  double rival = ls_tile_study_measured_seconds(study, timed, &modelled->pick.choice);
  const char *comparison =
      rival == fastest->pick.measured_seconds ? ls_format(arena, " %s picks it too.", algorithm)
      : rival > 0
          ? ls_format(arena, " The pick of %s took %s.", algorithm, ls_seconds_text(arena, rival))
          : "";
  fastest->explanation = ls_format(
      arena, "Timing picks %s: at %s it is the fastest of %d measured on this computer.%s", tiles,
      ls_seconds_text(arena, fastest->pick.measured_seconds), timed->measured.len, comparison);
  return fastest;
}

static int by_buffer_use(const void *a, const void *b) {
  gint64 x = ((const LsTileCandidate *)a)->cost.buffer_bytes;
  gint64 y = ((const LsTileCandidate *)b)->cost.buffer_bytes;
  return (x > y) - (x < y);
}

typedef LS_LIST(LsChoice) Choices;

/* The cheapest of each of a few bands of buffer use, which shows how well the model ranks. */
static void add_spread(LsArena *arena, const LsTileSurvey *survey, Choices *choices) {
  LsTileCandidates fitting = {0};
  double least = survey->picks[LS_HIGH_PERF]->pick.cost.cycles;
  LS_EACH (candidate, survey->candidates)
    if (candidate.cost.fit == LS_FIT_YES && candidate.cost.cycles <= MAX_SPREAD_SLOWDOWN * least)
      ls_list_push(arena, &fitting, candidate);
  if (fitting.len == 0)
    return;
  qsort(fitting.items, fitting.len, sizeof *fitting.items, by_buffer_use);
  for (int band = 0; band < N_SPREAD_BANDS; band++) {
    int best = fitting.len * band / N_SPREAD_BANDS;
    for (int i = best; i < fitting.len * (band + 1) / N_SPREAD_BANDS; i++)
      best = fitting.items[i].cost.cycles < fitting.items[best].cost.cycles ? i : best;
    ls_list_push(arena, choices, fitting.items[best].choice);
  }
}

static int by_time(const void *a, const void *b) {
  double x = ((const LsTileCandidate *)a)->measured_seconds;
  double y = ((const LsTileCandidate *)b)->measured_seconds;
  return (x > y) - (x < y);
}

static void add_finalists(LsArena *arena, const LsTilingSolution *tuned, Choices *choices) {
  LsTileCandidates timed = {0};
  LS_EACH (candidate, tuned->candidates)
    if (candidate.measured_seconds > 0)
      ls_list_push(arena, &timed, candidate);
  if (timed.len > 0)
    qsort(timed.items, timed.len, sizeof *timed.items, by_time);
  for (int i = 0; i < MIN(timed.len, MAX_FINALISTS); i++)
    ls_list_push(arena, choices, timed.items[i].choice);
}

/* Each once, less those that are refused. */
static LsTileCandidates candidates_of(LsArena *arena, const LsTileStudy *study, Choices choices) {
  LsTileCandidates candidates = {0};
  LS_EACH (choice, choices) {
    LsTileTrial trial = ls_tile_study_try(arena, study, &choice);
    gboolean is_known = FALSE;
    LS_EACH (candidate, candidates)
      is_known |= ls_tile_study_choices_match(study, &candidate.choice, &trial.choice);
    if (!is_known && !trial.refusal)
      ls_list_push(arena, &candidates, (LsTileCandidate){trial.choice, trial.estimate.cost});
  }
  return candidates;
}

/* The two rounds of timing are told as the halves of one. */
typedef struct {
  LsTuneOptions given;
  int round;
} Rounds;

static void pass_progress_on(int done, int total, void *data) {
  const Rounds *rounds = data;
  if (rounds->given.progress)
    rounds->given.progress(rounds->round * total + done, 2 * total, rounds->given.progress_data);
}

const LsTileSurvey *ls_tile_study_measure(LsArena *arena, const LsTileStudy *study,
                                          const LsTileSurvey *survey, LsTilingAlgorithm algorithm,
                                          const LsChoice *also, LsTuneOptions options,
                                          GError **error) {
  Rounds rounds = {options};
  options.progress = pass_progress_on;
  options.progress_data = &rounds;
  const LsTilingSolution *tuned =
      ls_tiling_tune(arena, study->problem, survey->picks[algorithm], options, error);
  if (!tuned)
    return NULL;

  /* Only times that were taken side by side can be compared, so the tuner's are taken again. */
  Choices choices = LS_LIST_OF(Choices, survey->picks[LS_AXES_REORDER]->pick.choice,
                               survey->picks[LS_HIGH_PERF]->pick.choice, study->current, *also);
  add_finalists(arena, tuned, &choices);
  add_spread(arena, survey, &choices);
  LsTileCandidates field = candidates_of(arena, study, choices);
  rounds.round++;
  if (!ls_tiling_measure(study->problem, field, options, error))
    return NULL;
  LsTileSurvey *timed = ls_arena_copy(arena, survey, sizeof *survey);
  timed->measured = (LsTileCandidates){0};
  add_measured(arena, study, timed, field);
  timed->picks[LS_PICK_MEASURED] =
      timed->measured.len > 0 ? fastest_of(arena, study, timed, survey->picks[algorithm]) : NULL;
  return timed;
}

double ls_tile_study_measured_seconds(const LsTileStudy *study, const LsTileSurvey *survey,
                                      const LsChoice *choice) {
  LS_EACH (candidate, survey->measured)
    if (ls_tile_study_choices_match(study, &candidate.choice, choice))
      return candidate.measured_seconds;
  return 0;
}
