/* What codegen_compile_debug keeps: the sources with their build, and each stage. */
#pragma once

#include "ir/compile/compile.h"

/* Either is NULL if it could not be written. */
typedef struct {
  const char *sources; /* the new `kernel_meta_*` */
  const char *stages;  /* the new folder in `autofuse_compile_debug`, which opens as a dump */
} LsKept;

/* Writes the files of @timeline's compilation, `kernel_meta_*` in the working directory. What fails
 * becomes a warning in @timeline. */
LsKept ls_compilation_keep(LsTimeline *timeline);
