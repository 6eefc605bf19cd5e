/* Binding arrays and symbolic sizes to the parameters of a function. */
#pragma once

#include "ir/core/module.h"
#include "ir/exec/array.h"

/* What the user gives, by the name of a parameter or of a size. */
typedef struct {
  const char *name;
  const LsArray *array;
} LsInput;
typedef LS_LIST(LsInput) LsInputs;

typedef struct {
  const char *name;
  gint64 value;
} LsSize;
typedef LS_LIST(LsSize) LsSizes;

typedef struct {
  const char *name;
  LsParam param;
  /* Its own memory, laid out as the buffer declares: a copy of the input, or else zeros.
   * A scalar's has no axes. */
  LsArray *array;
  gboolean is_given;  /* an input or a size gave its value */
  gboolean is_output; /* the function may write to it */
} LsArgument;

typedef struct {
  LS_LIST(LsArgument) params; /* one for each parameter, in order */
  /* Integer scalars, and the variables in the shapes, strides and offsets of the parameters. */
  LsExprs size_vars;
  LsIntegers size_values;
} LsArguments;

/* Sizes come from @sizes and from the shapes of @inputs; strides that are left free are those of
 * C order. NULL with @error set if a name, shape or type does not fit, or a size stays unknown. */
LsArguments *ls_arguments_bind(LsArena *arena, const LsFunc *func, LsInputs inputs, LsSizes sizes,
                               GError **error);

/* Fails if a parameter that the function reads and never writes was not given. */
gboolean ls_arguments_check_given(LsArena *arena, const LsFunc *func, const LsArguments *arguments,
                                  GError **error);

/* The value of @e, an integer expression of the sizes. FALSE if it depends on anything else. */
gboolean ls_arguments_evaluate(LsArena *arena, const LsArguments *arguments, const LsExpr *e,
                               gint64 *value);

/* The integer scalars of @func and the variables in its parameters' shapes. */
LsExprs ls_func_sizes(LsArena *arena, const LsFunc *func);

/* Whether @func may write to @buffer, itself or through a view or a pointer. */
gboolean ls_func_writes(LsArena *arena, const LsFunc *func, const LsBuffer *buffer);
