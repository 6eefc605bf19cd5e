/* Arrays of numbers: what a function is run on. */
#pragma once

#include "ir/core/list.h"
#include "ir/exec/value.h"

/* Why an array could not be read, bound or computed. */
#define LS_EXEC_ERROR (ls_exec_error_quark())
GQuark ls_exec_error_quark(void);
typedef enum {
  LS_EXEC_ERROR_FORMAT,      /* a file is no .npy file that can be read */
  LS_EXEC_ERROR_ARGUMENT,    /* the arrays or sizes do not fit the function */
  LS_EXEC_ERROR_TOO_LARGE,   /* over a budget of memory or work */
  LS_EXEC_ERROR_UNSUPPORTED, /* the function holds something that has no known meaning */
  LS_EXEC_ERROR_UNDEFINED,   /* the function uses a variable or buffer outside its scope */
  LS_EXEC_ERROR_FAULT,       /* the function did something illegal as it ran */
} LsExecError;

#define LS_MAX_ARRAY_BYTES ((gint64)1 << 32)

/* Element [i, j] stands at position offset + i * strides[0] + j * strides[1] of data. */
typedef struct {
  LsType type; /* a scalar; the lanes of a buffer of vectors are one more axis */
  LsIntegers shape, strides;
  gint64 offset;
  gint64 capacity; /* the positions that data has room for */
  void *data;      /* aligned to 64 bytes */
} LsArray;

/* Zeros, owned by @arena; in C order if @strides is empty. No argument may be negative.
 * NULL if it would take more than LS_MAX_ARRAY_BYTES, or than the system has. */
LsArray *ls_array_new(LsArena *arena, LsType type, LsIntegers shape, LsIntegers strides,
                      gint64 offset);

/* The strides of C order. They saturate instead of overflowing, and so does the count. */
LsIntegers ls_shape_strides(LsArena *arena, LsIntegers shape);
gint64 ls_shape_count(LsIntegers shape);

/* The indices of the @element-th element in C order. */
LsIntegers ls_shape_indices(LsArena *arena, LsIntegers shape, gint64 element);

/* As in "3, 0, 12". */
const char *ls_integers_text(LsArena *arena, LsIntegers integers);

/* @element counts in C order, whatever the strides. */
gint64 ls_array_position(const LsArray *array, gint64 element);
void *ls_array_address(const LsArray *array, gint64 element);
LsValue ls_array_get(const LsArray *array, gint64 element);
void ls_array_set(LsArray *array, gint64 element, LsValue value);

/* Copies @from, which has as many elements, casting each. */
void ls_array_assign(LsArray *array, const LsArray *from);
