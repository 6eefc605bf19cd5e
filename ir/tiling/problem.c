#include "ir/tiling/problem.h"

#include "ir/tiling/kernel.h"
#include "ir/tiling/operations.h"

#include <string.h>

const LsTilingProblem *ls_schedule_problem(LsArena *arena, const LsMachine *machine,
                                           LsTileAxes axes, LsSizes sizes, LsTileBuilder build,
                                           void *build_data) {
  g_assert(axes.len <= LS_MAX_TILE_AXES);
  LsTilingProblem problem = {machine, ls_list_copy(arena, axes), ls_list_copy(arena, sizes), build,
                             build_data};
  return ls_arena_copy(arena, &problem, sizeof problem);
}

static LsEstimate estimate_kernel(LsArena *arena, const LsTilingProblem *problem, LsChoice choice) {
  const LsKernelModel *model = &problem->kernel->model;
  const LsHardware *hardware = &problem->machine->hardware;
  LsEstimate estimate = {.cost = ls_kernel_cost(model, hardware, &choice, 0)};
  for (int i = 0; i < model->n_tensors; i++) {
    const LsKernelTensor *tensor = &model->tensors[i];
    LsBox box = ls_kernel_box(model, tensor, choice.tiles);
    ls_list_push(arena, &estimate.footprints,
                 ls_footprint(arena, hardware, problem->kernel->buffers.items[i], &box,
                              tensor->is_loaded, tensor->is_stored));
  }
  return estimate;
}

LsEstimate ls_problem_estimate(LsArena *arena, const LsTilingProblem *problem,
                               const LsChoice *choice) {
  if (problem->kernel)
    return estimate_kernel(arena, problem, *choice);
  return ls_estimate(arena, problem->machine, problem->build(arena, choice, problem->build_data),
                     problem->sizes);
}

const char *ls_choice_text(LsArena *arena, const LsTilingProblem *problem, const LsChoice *choice) {
  LsStrings parts = {0};
  for (int i = 0; i < problem->axes.len; i++)
    ls_list_push(
        arena, &parts,
        ls_format(arena, "%s = %" G_GINT64_FORMAT, problem->axes.items[i].name, choice->tiles[i]));
  return parts.len > 0 ? ls_strings_join(arena, parts, ", ") : "one tile";
}

gboolean ls_choice_equal(const LsChoice *a, const LsChoice *b) {
  return memcmp(a, b, sizeof *a) == 0;
}
