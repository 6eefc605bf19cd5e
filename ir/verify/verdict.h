/* How a program compares with the one that it was made from. */
#pragma once

/* From the best to the worst. */
typedef enum {
  LS_VERDICT_NONE,    /* there is nothing to compare */
  LS_VERDICT_PROVED,  /* the same outputs, for all inputs and sizes */
  LS_VERDICT_TESTED,  /* the same outputs on seeded inputs */
  LS_VERDICT_UNKNOWN, /* neither could be done */
  LS_VERDICT_DIFFERS,
} LsVerdict;

/* NULL for LS_VERDICT_NONE. */
const char *ls_verdict_name(LsVerdict verdict);
