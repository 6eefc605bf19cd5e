/* The printed IR that came before TVMScript: the Halide style of TVM up to 0.6, and both `primfn`
 * printers of 0.7 to 0.11. One reader takes their union, and ignores indentation. */
#pragma once

#include "ir/core/diag.h"
#include "ir/core/module.h"

/* Finds the first line of @text at which such IR starts. */
gboolean ls_legacy_find(LsSpan text, guint32 *start);

typedef struct {
  const LsModule *module; /* NULL if nothing could be read */
  guint32 end;            /* where the IR stops and other text begins */
  LsDiags diagnostics;
} LsLegacyRead;

/* @text starts at the IR. A line that is not understood stays as an opaque statement. */
LsLegacyRead ls_legacy_read(LsArena *arena, LsSpan text);
