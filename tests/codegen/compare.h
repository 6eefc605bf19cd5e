/* Running a program in several ways on the same seeded inputs, with the interpreter as
 * the oracle. */
#pragma once

#include "ir/codegen/native.h"

/* Every symbolic size gets this value, which no tile divides. */
#define LS_TEST_SIZE 13

LsArguments *ls_test_inputs(LsArena *arena, const LsFunc *func);

/* The interpreter's outputs; NULL if it refuses @func, or would take over
 * @max_work instructions. */
const LsArguments *ls_test_interpret(LsArena *arena, const LsFunc *func, gint64 max_work);

/* Each of these says what differs from @expected, or returns NULL. */

const char *ls_test_compare_interpreted(LsArena *arena, const LsFunc *func,
                                        const LsArguments *expected);

/* Prints each step of the lowering, reads it back and interprets it. */
const char *ls_test_compare_steps(LsArena *arena, const LsModule *module, LsCodegenOptions options,
                                  const LsArguments *expected);

const char *ls_test_compare_native(LsArena *arena, const LsFunc *func, LsCodegenOptions options,
                                   const LsArguments *expected);
