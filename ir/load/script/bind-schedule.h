/* `tir.Schedule` for scripts. Its methods come from the registry of primitives. */
#pragma once

#include "ir/python/python.h"
#include "ir/schedule/primitive.h"

void ls_bind_schedule(LsPy *py);

LsPyValue ls_schedule_value(LsPy *py, const LsModule *module, guint64 seed, LsSpan span);

/* The step at which a schedule stands; -1 for any other value. */
int ls_schedule_step(LsPyValue value);

/* Handles hold the id of their loop or block. A sampled value points to its LsArg. */
extern const LsPyType ls_loop_handle_type, ls_block_handle_type, ls_sample_type;

/* Adds `IndexMap` and the classes of handles. */
void ls_bind_schedule_arguments(LsPy *py, LsPyModule *module);

/* Between Python's values and those of primitives. The first raises. */
LsArg ls_to_arg(LsPy *py, LsPyValue value);
LsPyValue ls_arg_value(LsPy *py, LsArg arg);
