/* What the two halves of lowering share: lower.c makes buffers and loops, and stage-block.c the
 * blocks inside them. */
#pragma once

#include "ir/te/lower.h"

/* Element i of @tensor is element i - origin of @buffer. */
typedef struct {
  const LsBuffer *tensor, *buffer;
  LsExprs origin;
  gboolean is_passed;
} LsTensorStorage;

typedef struct {
  LsArena *arena;
  const LsTePlan *plan;
  LS_LIST(LsTensorStorage) storage;
} LsTeLowering;

typedef enum {
  LS_STAGE_WHOLE,
  LS_STAGE_INIT,   /* of a reduction: only the storing of its identity */
  LS_STAGE_UPDATE, /* of a reduction: all but that */
} LsStagePart;

const LsTensorStorage *ls_te_storage(const LsTeLowering *lowering, const LsBuffer *tensor);

/* @leaves has the position of each of the stage's loops, and @known their ranges. */
const LsStmt *ls_te_stage_block(const LsTeLowering *lowering, const LsPlacement *placement,
                                LsStagePart part, LsKnown known, LsExprs leaves);
