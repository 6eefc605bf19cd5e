/* The examples: scripts from fixtures/ that are built into the program. */
#pragma once

#include "ir/core/list.h"

typedef struct {
  const char *file;
  const char *title; /* the first line of its docstring */
  const char *text;
} LsExample;
typedef LS_LIST(LsExample) LsExamples;

/* In the order of their names. */
LsExamples ls_examples(LsArena *arena);
