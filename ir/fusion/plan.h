/* How some operators would run as one kernel. Those that are not inlined are its stages. A tile is
 * a box along the axes that all stages share, and runs the stages one after another. */
#pragma once

#include "ir/fusion/operator.h"

/* An element that a stage reads, in terms of its own axes, once inlining is done. */
typedef struct {
  const LsBuffer *buffer;
  LsExprs indices;
  int count; /* how often it stands in the stage's expression */
  int depth; /* how deep it stands there, at most */
} LsRead;
typedef LS_LIST(LsRead) LsReads;

typedef enum {
  LS_PLAN_PARALLEL, /* cut into the kernel's tiles */
  LS_PLAN_SERIAL,   /* each stage that has it goes through its pieces in turn, within one tile */
  LS_PLAN_WHOLE,    /* a stage needs all of it from another */
} LsPlanAxisKind;

typedef struct {
  const char *name;
  const LsExpr *extent;
  LsPlanAxisKind kind;
} LsPlanAxis;
typedef LS_LIST(LsPlanAxis) LsPlanAxes;

#define LS_NO_PLAN_AXIS (-1)

typedef struct {
  const LsOperator *op;
  gboolean is_output;   /* its buffer outlives the kernel */
  gboolean is_attached; /* it lacks a parallel axis, so each tile computes its part anew */
  LsReads reads;
  int *axes; /* for each axis of its block: which of the plan's it is; none for a unit axis */
} LsPlanStage;
typedef LS_LIST(LsPlanStage *) LsPlanStages;

typedef struct {
  LsOperators operators, inlined; /* in program order, as the stages are */
  LsPlanStages stages;
  LsPlanAxes axes;      /* sorted by kind */
  const char *obstacle; /* why they cannot be one kernel; else NULL */
} LsPlan;

typedef struct {
  gint64 buffer_bytes; /* of one core: a kernel with no parallel axis must fit it */
  gboolean recomputes; /* inline even what is read several times, to spare the buffer */
} LsPlanOptions;

/* @operators are in program order, and none is opaque. */
const LsPlan *ls_plan_new(LsArena *arena, LsOperators operators, LsPlanOptions options);

/* NULL if @op is inlined. */
const LsPlanStage *ls_plan_stage(const LsPlan *plan, const LsOperator *op);

/* Whether @indices run once through all of @buffer, each by an axis of @op's block, and use all its
 * axes: so that each element is read just once. */
gboolean ls_is_full_read(LsArena *arena, const LsOperator *op, const LsBuffer *buffer,
                         LsExprs indices);

/* The axis of @op's block that runs through all of dimension @dim of @read; or -1. */
int ls_plain_axis(LsArena *arena, const LsOperator *op, LsRead read, int dim);
