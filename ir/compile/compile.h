/* The fusing compiler: operators are fused, poor fusions lifted, kernels tiled and C generated.
 * Each stage becomes a step of the timeline. It is our own model, and does not predict CANN. */
#pragma once

#include "ir/compile/flags.h"
#include "ir/fusion/decision.h"
#include "ir/fusion/plan.h"
#include "ir/tiling/solve.h"
#include "ir/timeline/timeline.h"

/* Tiles that a kernel takes in place of the solver's, unless they are out of its range. */
typedef struct {
  const char *kernel;
  LsChoice choice;
} LsPin;
typedef LS_LIST(LsPin) LsPins;

/* `{0}` gives the defaults. Nothing in it need outlive the call. */
typedef struct {
  const LsMachine *machine; /* NULL for the host */
  /* By default those that the script sets. Candidates are timed only under autofuse_enable_pgo. */
  const LsFlags *flags;
  LsSizes sizes;     /* to solve for; other symbolic sizes are LS_ASSUMED_SIZE */
  gboolean has_step; /* by default the input is the first step that has operators */
  int step;
  const char *function; /* by default the module's entry */
  LsPins pins;
  /* Called on the compiling thread while the candidates of @kernel are timed. May be NULL. */
  void (*progress)(const char *kernel, int done, int total, void *data);
  void *progress_data;
  GCancellable *cancellable;
} LsCompileOptions;

typedef struct {
  int step;
  LsChoice choice;
} LsShownChoice;

typedef struct {
  const char *name; /* "fused_0", or else its one operator's */
  LsOperators operators;
  LsId block;         /* the block of its name that a fused kernel stands in; else 0 */
  gboolean is_lifted; /* its operator was part of a fusion that was rolled back */
  const char *reason; /* why it is a kernel of one operator, or what fusing it gains */

  /* These three are NULL for a kernel that is left as it is written. The problem's builder gives
   * the kernel, as a function of its own, for any choice of tiles. */
  const LsPlan *plan; /* its axes are the problem's, and then those that stay whole */
  const LsTilingProblem *problem;
  const LsTilingSolution *solution;
  LsTileCandidate chosen; /* the solution's pick, or a pin; without a solution, just a cost */
  LsIntegers tiles;       /* for each of the plan's axes */
  double unfused_cycles;  /* modelled, for its operators as kernels of their own */

  const LsFunc *func; /* as scheduled; its statements are those of the steps, with the same ids */
  LsStrings calls;    /* the primitives that scheduled it, as in "split i by 4" */
  int first_step, last_step;    /* its steps; the last has the pick. Both are -1 if it has none. */
  LS_LIST(LsShownChoice) shown; /* those of its steps that are tilings */
} LsKernel;
typedef LS_LIST(const LsKernel *) LsKernels;

typedef struct LsCompilation {
  const LsMachine *machine;
  LsFlags flags;
  int input_step;            /* the program that was compiled */
  int first_step, last_step; /* the stages; the last is the whole compiled program */
  LsSizes sizes;             /* the values that symbolic sizes were taken to have */
  LsOperators operators;
  LsDecisions decisions;
  LsKernels kernels;  /* in the order in which they run */
  const LsFunc *func; /* the last step's */
  const char *source; /* the C; NULL if some operator has none */
} LsCompilation;

/* Appends the stages and their diagnostics to @timeline, which no other thread may be reading, and
 * sets its `compilation`. It leaves no file behind; ir/compile/debug.h writes those.
 * NULL if it is cancelled, or after adding an error because there is nothing to compile. */
const LsCompilation *ls_timeline_compile(LsTimeline *timeline, LsCompileOptions options);
