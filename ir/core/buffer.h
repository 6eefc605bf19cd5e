/* Buffers, and rectangular regions of them. Within one program, a buffer's identity is its
 * pointer. A primitive that changes its scope, type or layout makes a new one with the same id. */
#pragma once

#include "ir/core/expr.h"

/* As in NumPy. A set of dimensions fits the bits of one word. */
#define LS_MAX_RANK 64

struct LsBuffer {
  LsId id;
  const char *name;
  LsType type;
  LsExprs shape;
  const char *scope;
  LsExprs strides;           /* empty if compact */
  const LsVar *data;         /* shared by buffers that alias one allocation */
  const LsExpr *elem_offset; /* NULL for 0 */
  int align;                 /* in bytes; 0 for TVM's default of 64 */
  int offset_factor;         /* 0 for TVM's default of 1 */
  LsIntegers axis_separators;
};
typedef LS_LIST(const LsBuffer *) LsBuffers;

typedef struct {
  const LsBuffer *buffer;
  LsRanges ranges;
} LsRegion;
typedef LS_LIST(LsRegion) LsRegions;

/* A copy of @fields. An id, data variable or scope that is unset gets a new one, or "global". */
const LsBuffer *ls_buffer_new(LsArena *arena, LsBuffer fields);

/* The number of elements, as an expression. */
const LsExpr *ls_buffer_size(LsArena *arena, const LsBuffer *buffer);

LsRegion ls_region_whole(LsArena *arena, const LsBuffer *buffer);
LsRegion ls_region_point(LsArena *arena, const LsBuffer *buffer, LsExprs indices);

/* The first region of @buffer, or NULL. */
const LsRegion *ls_regions_find(LsRegions regions, const LsBuffer *buffer);
