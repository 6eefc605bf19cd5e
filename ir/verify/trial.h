/* Comparing two programs by running them on the same seeded inputs. */
#pragma once

#include "ir/exec/arguments.h"
#include "ir/exec/plain.h"

#include <gio/gio.h>

/* An element of an output on which two programs disagree. */
typedef struct {
  const char *buffer;
  int param;
  LsIntegers indices;         /* in the first program's layout */
  const char *before, *after; /* its two values; NULL if the programs were not run */
  gboolean is_never_written;  /* by the second program */
  gboolean is_rounding;       /* only because the second program keeps less precision */
  gint64 count, total;        /* the elements of that output that differ, and all of them */
  LsSizes sizes;
} LsDifference;

typedef struct {
  const char *obstacle;           /* why they could not be compared; or NULL */
  const LsDifference *difference; /* or NULL */
  gboolean is_exact;              /* the outputs agree to the last bit, not just up to rounding */
} LsTrial;

/* The parameters must correspond. @suspect names sizes that are worth trying too; @relayout may
 * be NULL. */
LsTrial ls_trial_run(LsArena *arena, const LsPlain *before, const LsPlain *after,
                     const LsRelayout *relayout, LsSizes suspect, GCancellable *cancellable);
