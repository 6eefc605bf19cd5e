/* Finding the program to compile among the steps of a timeline. */
#pragma once

#include "ir/compile/compile.h"

typedef struct {
  int step;
  const LsModule *module;
  const LsFunc *func; /* the one of @module to compile; NULL if there is none */
} LsCompileInput;

/* Adds an error to @timeline if it finds none. */
LsCompileInput ls_compile_input(LsTimeline *timeline, const LsCompileOptions *options);
