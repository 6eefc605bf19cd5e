/* Running the system's C compiler. */
#pragma once

#include "ir/codegen/child.h"
#include "ir/codegen/native.h"

typedef struct {
  const char *folder;
  LsStrings sources; /* these and the output are names in @folder */
  const char *output;
  const char *flags; /* words between spaces, after those that all generated code gets */
} LsCBuild;

gboolean ls_c_build(LsArena *arena, LsNativeOptions options, LsCBuild build, GError **error);

/* Fails if the child that did @what was cancelled, or ran out of time. */
gboolean ls_native_check_in_time(LsNativeOptions options, LsChildOutcome outcome, const char *what,
                                 GError **error);
