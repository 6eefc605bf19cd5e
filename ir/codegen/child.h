/* Running another program under a time limit. */
#pragma once

#include "ir/core/arena.h"

#include <gio/gio.h>

typedef struct {
  const char *const *argv;
  const char *folder; /* its working directory, and its TMPDIR */
  int input;          /* a descriptor for its standard input, or -1 */
} LsChildCommand;

typedef struct {
  gboolean timed_out;
  int signal;         /* the one that ended it, or 0 */
  int status;         /* its exit status, if neither of the above */
  const char *output; /* the start of its standard output and error, as valid UTF-8 */
} LsChildOutcome;

/* The child leads a process group, and dies with its parent. NULL if it cannot be started. */
GSubprocess *ls_child_start(LsChildCommand command, GError **error);

/* Kills the whole group once @seconds have passed, or on cancellation. */
LsChildOutcome ls_child_wait(LsArena *arena, GSubprocess *child, double seconds,
                             GCancellable *cancellable);
