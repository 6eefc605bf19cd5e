/* The fusing compiler: operators are fused, poor fusions lifted, kernels tiled and C generated.
 * Each stage becomes a step of the timeline. It is our own model, and does not predict CANN. */
#pragma once

#include "ir/compile/flags.h"
#include "ir/fusion/decision.h"
#include "ir/tiling/solve.h"
#include "ir/timeline/timeline.h"

/* `{0}` gives the defaults. Nothing in it need outlive the call. */
typedef struct {
  const LsMachine *machine; /* NULL for the host */
  const LsFlags *flags;     /* candidates are timed only under autofuse_enable_pgo */
  LsSizes sizes;            /* to solve for; other symbolic sizes are LS_ASSUMED_SIZE */
  gboolean has_step;        /* by default the input is the first step that has operators */
  int step;
  /* Called on the compiling thread while the candidates of @kernel are timed. May be NULL. */
  void (*progress)(const char *kernel, int done, int total, void *data);
  void *progress_data;
  GCancellable *cancellable;
} LsCompileOptions;

typedef struct {
  const char *name; /* "fused_0", or else its one operator's */
  LsOperators operators;
  gboolean is_lifted; /* its operator was part of a fusion that was rolled back */
  const char *reason; /* why it is a kernel of one operator, or what fusing it gains */

  /* Both are NULL for a kernel that is left as it is written. The problem's builder gives the
   * kernel, as a function of its own, for any choice of tiles. */
  const LsTilingProblem *problem;
  const LsTilingSolution *solution;
  double unfused_cycles; /* modelled, for its operators as kernels of their own */

  const LsFunc *func; /* as scheduled; its statements are those of the steps, with the same ids */
  LsStrings calls;    /* the primitives that scheduled it, as in "split i by 4" */
  int first_step, last_step; /* its steps; the last has the pick. Both are -1 if it has none. */
} LsKernel;
typedef LS_LIST(const LsKernel *) LsKernels;

typedef struct LsCompilation {
  const LsMachine *machine;
  LsFlags flags;
  int input_step;            /* the program that was compiled */
  int first_step, last_step; /* the stages; the last is the whole compiled program */
  LsOperators operators;
  LsDecisions decisions;
  LsKernels kernels;  /* in the order in which they run */
  const char *source; /* the C; NULL if some operator has none */
} LsCompilation;

/* Appends the stages and their diagnostics to @timeline, which no other thread may be reading, and
 * sets its `compilation`. It leaves no file behind; ir/compile/debug.h writes those.
 * NULL if it is cancelled, or after adding an error because there is nothing to compile. */
const LsCompilation *ls_timeline_compile(LsTimeline *timeline, LsCompileOptions options);
