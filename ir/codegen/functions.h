/* The functions of TVMScript that have a spelling in C. They are all pure. */
#pragma once

#include <glib.h>

typedef enum {
  LS_C_MATH,     /* the function of that name in <math.h> */
  LS_C_TEST,     /* a macro of <math.h> that classifies a float */
  LS_C_OPERATOR, /* spelling, on integers */
  LS_C_FORMULA,  /* spelling, in which x is the operand and # the suffix of <math.h> */
  LS_C_OTHER,    /* known by its name */
} LsCFunctionKind;

typedef struct {
  const char *name;
  int arity;
  LsCFunctionKind kind;
  const char *spelling;
} LsCFunction;

/* NULL if there is none of that name. */
const LsCFunction *ls_c_function_find(const char *name);
