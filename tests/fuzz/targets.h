/* Every reader as a function of arbitrary bytes, for libFuzzer and for the test that replays its
 * seeds. A target aborts if the reader breaks a promise; what it makes of the bytes is
 * no matter. */
#pragma once

#include "ir/core/arena.h"

#include <gio/gio.h>

typedef struct {
  const char *bytes; /* not terminated */
  gsize length;
  GCancellable *cancellable; /* may be NULL */
} LsFuzzInput;

typedef struct {
  const char *name;
  /* FALSE if the bytes were turned away before they reached the reader. */
  gboolean (*run)(LsArena *arena, LsFuzzInput input);
  gboolean is_quick; /* its time follows from the input's length, so it is never cancelled */
} LsFuzzTarget;

/* The list ends in a target with no name. */
extern const LsFuzzTarget ls_fuzz_targets[];

/* NULL if there is none called @name. */
const LsFuzzTarget *ls_fuzz_target_find(const char *name);
