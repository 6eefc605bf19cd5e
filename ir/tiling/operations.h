/* What both readers of loop IR share: sizes, the work of a store, and footprints. */
#pragma once

#include "ir/arith/known.h"
#include "ir/tiling/estimate.h"

/* Each size of @func, with its value in @given or else the assumed one. */
LsSizes ls_tiling_sizes(LsArena *arena, const LsFunc *func, LsSizes given);

/* Adds that each size of @func has that value. */
LsKnown ls_known_size_values(LsKnown known, const LsFunc *func, LsSizes given);

/* The largest value of @extent: at least 1, and the assumed size if it has no bound. */
gint64 ls_known_extent(LsKnown known, const LsExpr *extent);

/* @moving are the variables that change along the innermost loop. */
LsOperations ls_store_operations(const LsStmt *store, LsExprs moving);

LsFootprint ls_footprint(LsArena *arena, const LsHardware *hardware, const LsBuffer *buffer,
                         const LsBox *box, gboolean is_loaded, gboolean is_stored);
