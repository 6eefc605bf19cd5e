/* A tiling problem: the axes whose tile sizes are open, and the cost of each choice. */
#pragma once

#include "ir/tiling/estimate.h"

typedef struct {
  const char *name;
  gint64 extent; /* tile sizes run from 1 to this */
  gint64 start;  /* where a search begins; 0 for 1 */
} LsTileAxis;
typedef LS_LIST(LsTileAxis) LsTileAxes;

/* Gives the program that @choice stands for, in @arena. */
typedef LsTiledProgram (*LsTileBuilder)(LsArena *arena, const LsChoice *choice, void *data);

/* Immutable, so any thread may use it; its builder is then called on that thread. */
typedef struct {
  const LsMachine *machine;
  LsTileAxes axes; /* LsChoice.tiles is in this order */
  LsSizes sizes;   /* the values that symbolic sizes are taken to have */
  LsTileBuilder build;
  void *build_data;
  const struct LsTiledKernel *kernel; /* the closed form of a kernel's cost; NULL for a schedule */
} LsTilingProblem;

/* An axis of a fused kernel, and the loop of each block that runs over it. */
typedef struct {
  const char *name;
  LsIds loops;
  gboolean is_serial; /* its tiles are not shared among the cores */
} LsKernelAxis;
typedef LS_LIST(LsKernelAxis) LsKernelAxes;

/* For a fused kernel. @func is the kernel before it is tiled: each block in a loop nest of its own.
 * Loops that are in none of the @axes stay whole. The cost is that of this schedule:
 *
 *     parallel for core in range(choice.cores):
 *       for tile in this core's share of the tiles of the axes that are not serial, in order:
 *         for each block in turn:
 *           for piece in the tiles of the block's serial axes:
 *             the block, in vectors along its most contiguous loop
 *
 * @build is called only to measure, and may be NULL. Sizes that @sizes leaves out are assumed.
 * NULL with @error set if there are more than eight axes. */
const LsTilingProblem *ls_kernel_problem(LsArena *arena, const LsMachine *machine,
                                         const LsFunc *func, LsKernelAxes axes, LsSizes sizes,
                                         LsTileBuilder build, void *build_data, GError **error);

/* For the factors of any schedule: each choice is built, and costed by ls_estimate(). Its cores
 * follow from its parallel loops. There are at most LS_MAX_TILE_AXES @axes, outermost first. */
const LsTilingProblem *ls_schedule_problem(LsArena *arena, const LsMachine *machine,
                                           LsTileAxes axes, LsSizes sizes, LsTileBuilder build,
                                           void *build_data);

LsEstimate ls_problem_estimate(LsArena *arena, const LsTilingProblem *problem,
                               const LsChoice *choice);

/* As in "i = 4, j = 40". */
const char *ls_choice_text(LsArena *arena, const LsTilingProblem *problem, const LsChoice *choice);

gboolean ls_choice_equal(const LsChoice *a, const LsChoice *b);
