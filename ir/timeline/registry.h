/* The one registry of schedule primitives: those of ir/schedule, and `tensorize`, which is built on
 * them. The script reader, the trace reader and the reference page all read its rows. */
#pragma once

#include "ir/schedule/primitive.h"

const LsPrimitive *const *ls_primitives(int *count);

/* These know the names of every release, `get_sblock` as well as `get_block`. NULL if unknown. */
const LsPrimitive *ls_primitive_find(const char *name);
const LsPrimitive *ls_primitive_find_trace_kind(const char *kind);

/* As Python shows it: "fuse(*loops, preserve_unit_iters=True)". */
const char *ls_primitive_signature(LsArena *arena, const LsPrimitive *primitive);
