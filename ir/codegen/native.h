/* Running a function as compiled C: built by the system's compiler, run in a child process. */
#pragma once

#include "ir/codegen/codegen.h"
#include "ir/exec/arguments.h"

#include <gio/gio.h>

#define LS_NATIVE_ERROR (ls_native_error_quark())
GQuark ls_native_error_quark(void);
typedef enum {
  LS_NATIVE_ERROR_GENERATE, /* the function has no C */
  LS_NATIVE_ERROR_COMPILER, /* there is no compiler, or it failed */
  LS_NATIVE_ERROR_CRASH,
  LS_NATIVE_ERROR_TIMEOUT,
} LsNativeError;

#define LS_NATIVE_DEFAULT_SECONDS 60

/* `{0}` gives the defaults. */
typedef struct {
  LsCodegenOptions codegen; /* the target must be C */
  const char *compiler;     /* a command line; by default $CC, or else cc */
  double seconds;           /* the limit for the run, and again for the build */
  GCancellable *cancellable;
} LsNativeOptions;

/* Computes the outputs among @arguments in place. They are left alone if it fails. */
gboolean ls_native_run(LsArena *arena, const LsFunc *func, LsArguments *arguments,
                       LsNativeOptions options, GError **error);
