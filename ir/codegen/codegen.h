/* C and CUDA source for a program, with a map from its lines back to the IR. */
#pragma once

#include "ir/core/diag.h"
#include "ir/core/module.h"

typedef enum {
  LS_TARGET_C,
  LS_TARGET_CUDA,
} LsTarget;

/* `{0}` gives C for this machine. */
typedef struct {
  LsTarget target;
  int vector_bytes; /* the widest vector in C, a power of two; 0 for this machine's */
  /* For C: always build the kernels that CUDA would get, and run their threads in turn. By default
   * that is done only where threads depend on each other. */
  gboolean emulate_kernels;
} LsCodegenOptions;

typedef struct {
  const char *text; /* NULL if there is an error among the diagnostics */
  /* For each line of @text, from 0: the nodes of the given module that it comes from. The first is
   * the loop, store or buffer itself; the blocks around it follow, innermost first. A line such as
   * an #include has none. */
  LS_LIST(LsIds) lines;
  int n_kernels;       /* __global__ functions for CUDA, functions for C */
  LsDiags diagnostics; /* their step is -1 */
} LsGenerated;

/* Lowers @module and writes it out. It only reads @module, so any thread may call it. */
LsGenerated ls_generate(LsArena *arena, const LsModule *module, LsCodegenOptions options);

/* CUDA if a loop of @module is bound to a thread, else C. */
LsTarget ls_natural_target(const LsModule *module);

/* "c" and "cuda", which are also GtkSourceView's names for the languages. */
const char *ls_target_name(LsTarget target);
gboolean ls_target_parse(const char *name, LsTarget *target);
