/* Faster bodies for vector helpers, where the processor or the C library has the very operation.
 * Each returns lines that end in `return` under an #if, to stand before the portable body, whose
 * operands are `a` and `b`. It is "" if there is no shortcut for that type. */
#pragma once

#include "ir/codegen/write/types.h"

/* The C library's function @name, such as "exp", on vectors of @type. */
const char *ls_c_library_shortcut(LsWriter *writer, const char *name, LsType type);

/* The conversion between vectors of float16 and of float32. */
const char *ls_c_half_shortcut(LsWriter *writer, LsType to, LsType from);
