/* Lowering: from a scheduled program to flat loops that C or CUDA can spell, a pass at a time.
 * Every pass gives loop IR, and keeps the id of each statement and buffer that it keeps. */
#pragma once

#include "ir/codegen/codegen.h"

typedef struct {
  const char *title;
  const LsModule *module;
  LsLinks links; /* from a node to its copies, and to what stands in for it */
} LsLoweredStep;

typedef struct {
  LS_LIST(LsLoweredStep) steps; /* the passes that succeeded, in order */
  const char *failed_pass;      /* the title of the one that did not, or NULL */
  LsDiags diagnostics;
} LsLowered;

LsLowered ls_lower(LsArena *arena, const LsModule *module, LsCodegenOptions options);
