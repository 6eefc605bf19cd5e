/* Times every tile of a grid for the kernel that a script compiles to, with the solvers' and the
 * tuners' picks among them.
 *
 *     sweep SCRIPT CORES
 *
 * It prints a line for each: its role, modelled cycles, measured seconds, cores and tile sizes. */
#include "ir/compile/compile.h"
#include "ir/load/load.h"
#include "ir/tiling/trials.h"
#include "ir/tiling/tune.h"

#include <stdio.h>

typedef struct {
  LsArena *arena;
  const LsTilingProblem *problem;
  LsTileCandidates candidates;
  LsStrings roles;
} Sweep;

static void add(Sweep *sweep, const char *role, LsTileCandidate candidate) {
  ls_list_push(sweep->arena, &sweep->candidates, candidate);
  ls_list_push(sweep->arena, &sweep->roles, role);
}

/* 1, 2, 4, 8, 16, 24, 32, 48, 64, 96... */
static gint64 next_size(gint64 size) {
  gboolean is_power = (size & (size - 1)) == 0;
  return size < 16 ? 2 * size : is_power ? size / 2 * 3 : size / 3 * 4;
}

static void add_grid(Sweep *sweep, LsChoice choice, int axis) {
  const LsTilingProblem *problem = sweep->problem;
  if (axis < problem->axes.len) {
    gint64 extent = problem->axes.items[axis].extent;
    for (gint64 size = 1; choice.tiles[axis] < extent; size = next_size(size)) {
      choice.tiles[axis] = MIN(size, extent);
      add_grid(sweep, choice, axis + 1);
    }
    return;
  }
  for (choice.cores = 1; choice.cores <= problem->machine->hardware.cores; choice.cores++) {
    LsTileCandidate candidate = ls_candidate_of(problem, choice, 0);
    if (candidate.cost.fit == LS_FIT_YES && candidate.cost.cores == choice.cores)
      add(sweep, "grid", candidate);
  }
}

static gboolean add_picks(Sweep *sweep, GError **error) {
  LsSolveOptions options = LS_SOLVE_DEFAULTS;
  const LsTilingSolution *greedy = ls_tiling_solve(sweep->arena, sweep->problem, options, NULL);
  add(sweep, ls_tiling_algorithm_name(options.algorithm), greedy->pick);
  options.algorithm = LS_HIGH_PERF;
  add(sweep, ls_tiling_algorithm_name(options.algorithm),
      ls_tiling_solve(sweep->arena, sweep->problem, options, NULL)->pick);
  LsTuneOptions tuning = LS_TUNE_DEFAULTS;
  for (; tuning.algorithm <= LS_PGO_PRUNING; tuning.algorithm++) {
    const LsTilingSolution *tuned =
        ls_tiling_tune(sweep->arena, sweep->problem, greedy, tuning, error);
    if (!tuned)
      return FALSE;
    add(sweep, ls_pgo_algorithm_name(tuning.algorithm), tuned->pick);
  }
  return TRUE;
}

static void print_sweep(const Sweep *sweep) {
  for (int i = 0; i < sweep->candidates.len; i++) {
    LsTileCandidate candidate = sweep->candidates.items[i];
    printf("%s %.0f %.9f %d", sweep->roles.items[i], candidate.cost.cycles,
           candidate.measured_seconds, (int)candidate.choice.cores);
    for (int axis = 0; axis < sweep->problem->axes.len; axis++)
      printf(" %" G_GINT64_FORMAT, candidate.choice.tiles[axis]);
    printf("\n");
  }
}

static int fail(const char *message) {
  fprintf(stderr, "sweep: %s\n", message);
  return 1;
}

int main(int argc, char **argv) {
  if (argc != 3)
    return fail("give a script and a number of cores");
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(GError) error = NULL;
  g_autoptr(LsTimeline) timeline = ls_load_path(argv[1], NULL, &error);
  if (!timeline)
    return fail(error->message);
  LsMachine machine = *ls_machine_open(arena, "host", NULL);
  machine.hardware.cores = CLAMP(g_ascii_strtoll(argv[2], NULL, 10), 1, machine.hardware.cores);
  const LsCompilation *compiled =
      ls_timeline_compile(timeline, (LsCompileOptions){.machine = &machine});
  if (!compiled || compiled->kernels.len != 1 || !compiled->kernels.items[0]->problem)
    return fail("the script must compile to one tiled kernel");

  Sweep sweep = {.arena = arena, .problem = compiled->kernels.items[0]->problem};
  add_grid(&sweep, (LsChoice){0}, 0);
  if (!add_picks(&sweep, &error) ||
      !ls_tiling_measure(sweep.problem, sweep.candidates, LS_TUNE_DEFAULTS, &error))
    return fail(error->message);
  print_sweep(&sweep);
  return 0;
}
