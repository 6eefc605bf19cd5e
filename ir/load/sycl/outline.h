/* The functions that a file defines, found among whatever else it holds. */
#pragma once

#include "ir/load/sycl/tokens.h"

/* A function, a method or a lambda. Its parts are given by their opening brackets. */
typedef struct {
  const char *name;
  int captures, params, body; /* the first two are -1 where there is none */
  int end;                    /* of the body */
  gboolean is_method;
  gboolean is_declared_apart; /* it has a prototype too */
} LsCppFunction;
typedef LS_LIST(const LsCppFunction *) LsCppFunctions;

typedef struct {
  LsCppTokens tokens;
  LsCppFunctions functions;
  LsStrings globals;
} LsCppOutline;

LsCppOutline ls_cpp_outline(LsArena *arena, LsCppTokens tokens);

/* The one function that a call of @name with @n_args can mean, or NULL. */
const LsCppFunction *ls_cpp_resolve(LsArena *arena, const LsCppOutline *outline, const char *name,
                                    int n_args);

/* The name that a parameter or a variable is declared with, or -1. */
int ls_cpp_declared_name(LsCppTokens tokens, LsCppRange declaration);

/* The position of the parameter @name, or -1. @count gets the number of parameters. */
int ls_cpp_param_position(LsArena *arena, LsCppTokens tokens, const LsCppFunction *function,
                          const char *name, int *count);
