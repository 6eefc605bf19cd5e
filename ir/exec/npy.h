/* NumPy's .npy files. */
#pragma once

#include "ir/exec/array.h"

/* Reads every version, both byte orders and both axis orders, of booleans, integers and floats.
 * NULL with @error set to a message that names the file and the cause. */
LsArray *ls_npy_read(LsArena *arena, const char *path, GError **error);
LsArray *ls_npy_parse(LsArena *arena, const char *bytes, gsize length, GError **error);

gboolean ls_npy_write(const LsArray *array, const char *path, GError **error);
GBytes *ls_npy_format(const LsArray *array);

/* The type that stands for @type in a file. NumPy lacks bfloat16, float8 and integers narrower
 * than a byte, so those widen to float32, int8 and uint8, which lose nothing. */
LsType ls_npy_type(LsType type);
