/* The examples: scripts from fixtures/ that are built into the program as resources. */
#pragma once

typedef struct {
  const char *file, *title;
} LsExample;

/* The simplest first. */
const LsExample *ls_examples(int *count);

/* NULL if there is no example called @file. The text is static. */
const char *ls_example_text(const char *file);
