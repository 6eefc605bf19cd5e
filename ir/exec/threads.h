/* Puts the threads of each GPU kernel in an order in which they can run one after another. */
#pragma once

#include "ir/exec/plain.h"

/* Annotates a plain block that had an init. Only such a block reduces across threads; one without
 * keeps a partial result in each. */
#define LS_WHOLE_REDUCTION "whole_reduction"

/* The last stage of ls_plain_new(). */
void ls_order_threads(LsArena *arena, LsPlain *plain);

/* 0 to 2 for a loop bound to threadIdx.x to z, 3 to 5 for blockIdx; -1 for any other statement. */
int ls_thread_axis(const LsStmt *stmt);
