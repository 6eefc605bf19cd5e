/* The one table of diagnostic codes, a family to a file under codes/. Diagnostics,
 * `loopscope explain` and docs/diagnostics.md all read it. */
#pragma once

#include <glib.h>

typedef struct {
  const char *name;    /* "family/name"; never changes once released */
  const char *summary; /* what went wrong, in one line */
  const char *why;     /* why the rule exists */
  const char *advice;  /* what to do instead */
  const char *example; /* a few lines of input that show it */
} LsCode;

const LsCode *ls_codes(int *count);

/* NULL if there is no such code. */
const LsCode *ls_code_find(const char *name);
