/* The regions that a block reads and writes, worked out from its body. */
#pragma once

#include "ir/core/stmt.h"

typedef struct {
  LsRegions reads, writes;
} LsAccess;

/* What TVM fills in where T.reads and T.writes are left out: a region for each buffer, in order of
 * first use and in terms of the block's axes. Buffers that the block allocates are left out, as
 * is a reduction's read of its own output. A buffer that is passed by its data pointer counts as
 * wholly read and written if it is one of @visible. */
LsAccess ls_infer_access(LsArena *arena, const LsStmt *block, LsBuffers visible);

/* The block that @fields describe, with those regions in place of its own. */
const LsStmt *ls_block_with_regions(LsArena *arena, LsStmt fields, LsBuffers visible);
