/* What the layout primitives do with an index map: apply it, measure its image and invert it. */
#pragma once

#include "ir/schedule/call.h"

/* The widest type among @indices; int32 if there are none. */
LsType ls_index_type(LsExprs indices);

/* The extents of a block's axes. */
LsExprs ls_block_shape(LsArena *arena, const LsStmt *block);

/* The map's results at @indices, simplified and in their type. */
LsExprs ls_map_indices(LsArena *arena, const LsIndexMap *map, LsExprs indices);

/* Sets @mapped to the shape that holds the image of @shape, or refuses the call. */
gboolean ls_check_mapped_shape(LsCall *call, LsKnown known, const LsIndexMap *map, LsExprs shape,
                               const LsStmt *culprit, LsExprs *mapped);

typedef struct {
  LsIndexMap map;        /* from the new indices back to the old ones */
  const LsExpr *padding; /* over map.vars: holds where no old index lands; NULL if nowhere */
} LsInverse;

/* Inverts @map over @shape, whose image lies in @mapped, or refuses the call. */
gboolean ls_check_inverse(LsCall *call, LsKnown known, const LsIndexMap *map, LsExprs shape,
                          LsExprs mapped, const LsStmt *culprit, LsInverse *inverse);

/* "(4, 8)", for messages. */
const char *ls_shape_text(LsArena *arena, LsExprs shape);
