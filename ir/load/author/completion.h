/* What could be typed at a place in a script: primitives after a schedule's dot, handles and the
 * queries for loops and blocks among the arguments, and the names that a string there can hold. */
#pragma once

#include "ir/load/load.h"

typedef struct {
  const char *word;    /* what the user would start typing: "split", "i_0" */
  const char *text;    /* what is put in for it: "split(", "sch.get_loops(block)[2]" */
  const char *detail;  /* "(loop, factors, ...)", "loop of 8" */
  const char *summary; /* or NULL */
} LsCompletion;

typedef struct {
  gsize start; /* of the word being typed, which a completion replaces up to the cursor */
  LS_LIST(LsCompletion) items; /* all that suit the place, however the word begins */
} LsCompletions;

/* @offset is the cursor, in bytes. The statement there may be unfinished. This evaluates the script
 * up to it, so a window calls it from a worker. */
LsCompletions ls_complete(LsArena *arena, const char *text, gsize offset,
                          const LsLoadOptions *options);
