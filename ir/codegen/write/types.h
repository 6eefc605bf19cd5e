/* Element types in generated code.
 *
 * A float that C lacks is held as its bit pattern. An operation widens its operands to `float` and
 * rounds its result back, which gives the correctly rounded value, as the interpreter does. */
#pragma once

#include "ir/codegen/write/writer.h"

/* The name of @type, which is defined in the prelude if need be. */
const char *ls_c_type(LsWriter *writer, LsType type);

/* Its short name, as in `f32x8`. Helpers end in it. */
const char *ls_c_tag(LsArena *arena, LsType type);

static inline gboolean ls_is_narrow_float(LsType type) {
  return ls_type_is_float(type) && type.bits < 32;
}

/* The functions that turn the narrow float @type into `float`, and back. */
const char *ls_c_widener(LsWriter *writer, LsType type);
const char *ls_c_narrower(LsWriter *writer, LsType type);

/* Defines `static inline RESULT NAME(PARAMETERS) { BODY }`, and returns @name. */
const char *ls_c_helper(LsWriter *writer, const char *result, const char *name,
                        const char *parameters, const char *body);
