/* Every input becomes a timeline, and every view reads a timeline and nothing else.
 *
 * A loader fills one in on a single thread. After that it is only read, from any thread. */
#pragma once

#include "ir/core/diag.h"
#include "ir/graph/op-graph.h"
#include "ir/te/schedule.h"
#include "ir/tensorize/intrinsic.h"
#include "ir/timeline/registry.h"
#include "ir/verify/verdict.h"

/* A call that a TensorIR schedule accepted. */
typedef struct LsInstruction LsInstruction;
struct LsInstruction {
  const LsInstruction *previous;
  const LsProgram *before;
  const LsPrimitive *primitive;
  LsArgs args;
  LsArg result;
};

typedef enum {
  LS_SNAPSHOT_NONE,  /* a failed or skipped step has no program of its own */
  LS_SNAPSHOT_LOOPS, /* module */
  LS_SNAPSHOT_GRAPH, /* graph; text is its listing; module has its kernels, or is NULL */
  LS_SNAPSHOT_TEXT,  /* text: nothing better could be read */
} LsSnapshotKind;

typedef struct {
  LsSnapshotKind kind;
  const LsModule *module;
  const LsOpGraph *graph;
  const char *text;
  const LsSource *edited; /* where steps are edits of a source file: its text, which diffs show */
  const char *relax;      /* the Relax functions as TVMScript, indented for a module; or NULL */
  const LsSource *kernel_source; /* the code that AutoFuse made of this graph, or NULL */
} LsSnapshot;

typedef enum {
  LS_STEP_OK,
  LS_STEP_FAILED,
  LS_STEP_SKIPPED,
} LsStepStatus;

/* A name that the script has for a loop, block, stage, tensor or axis: `i`, or `loops[2]`. */
typedef struct {
  const char *name;
  LsId id;
} LsVariable;
typedef LS_LIST(LsVariable) LsVariables;

typedef struct LsDeferredStep LsDeferredStep;
typedef struct LsShelf LsShelf;

typedef struct {
  int index;
  int parent; /* -1 for the start of a schedule; copies of a schedule make siblings */
  const char *title;
  LsSpan span; /* the call that made it */
  LsStepStatus status;
  gboolean is_proposed;     /* what a fix would give, and no part of the input */
  LsSnapshot snapshot;      /* read it through ls_timeline_snapshot() */
  LsDeferredStep *deferred; /* set if the snapshot is read on demand; see deferred.h */

  /* A node with the same id in the parent is the same node; @links tell where others went. */
  LsLinks links;
  const LsRelayout *relayout; /* if a parameter changed its layout */

  /* For a call on a TensorIR schedule: the call, and the state after it if it succeeded. */
  const LsPrimitive *primitive;
  LsArgs args;
  const LsProgram *program;
  const LsInstruction *trace; /* the calls up to the next step, queries included; last first */

  /* For a call on a TE schedule: the state after it, or the one that a refused call was making.
   * A state that cannot be lowered has no snapshot. */
  const LsTeSchedule *stages;

  LsVariables variables; /* as they were when the call was made */

  /* Set only by ls_timeline_verify(). */
  LsVerdict verdict;
  const char *verdict_reason;
} LsStep;

typedef struct {
  LsArena *arena;         /* owns the timeline and all that it points to */
  const char *name;       /* the input, as the user named it */
  const LsSource *source; /* the script; NULL if the input has none */
  LsDialect dialect;      /* the one that the input is written in */
  LS_LIST(LsStep *) steps;
  LsDiags diagnostics;                /* in the order found */
  LsIntrins intrinsics;               /* those that the script registers */
  const struct LsModuleText *printed; /* of a printed module, for the next one to share functions */
  GHashTable *lenders;                /* other arenas that it points into */
  LsShelf *shelf;                     /* what has been read for deferred steps */
  const struct LsCompilation *compilation; /* set by ls_timeline_compile() */
} LsTimeline;

/* Reference counted, so that a worker can outlive the view that started it. */
LsTimeline *ls_timeline_new(const char *name);
LsTimeline *ls_timeline_ref(LsTimeline *timeline);
void ls_timeline_unref(LsTimeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LsTimeline, ls_timeline_unref)

/* Keeps @lender alive for as long as the timeline, but not for others that borrow from this one. */
void ls_timeline_borrow(LsTimeline *timeline, LsArena *lender);

/* Appends a copy of @fields and gives it its index. */
LsStep *ls_timeline_add_step(LsTimeline *timeline, LsStep fields);

/* @step is an index, or -1 for a diagnostic about the input as a whole. */
void ls_timeline_add_diag(LsTimeline *timeline, LsDiag *diag, int step);

/* In a dump this may have to read a file first, and so may those below. */
const LsSnapshot *ls_timeline_snapshot(const LsTimeline *timeline, int step);

/* The kind of its snapshot, which a summary tells without reading it. */
LsSnapshotKind ls_timeline_step_kind(const LsTimeline *timeline, int step);

/* The step whose program is on view at @step: itself, or its nearest ancestor that has one.
 * -1 if there is none. */
int ls_timeline_shown_step(const LsTimeline *timeline, int step);

/* The last step of the input that has a program, or -1. */
int ls_timeline_last_shown_step(const LsTimeline *timeline);

/* Whether @step has a program, and one that differs from its parent's. */
gboolean ls_timeline_step_changed(const LsTimeline *timeline, int step);

int ls_timeline_count(const LsTimeline *timeline, LsSeverity severity);

const char *ls_step_status_name(LsStepStatus status);
