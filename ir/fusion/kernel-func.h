/* A kernel is scheduled as a function of its own, and then put back as a block of the whole. */
#pragma once

#include "ir/fusion/operator.h"

/* @operators of @whole as a function. It allocates the buffers that no other operator uses. */
const LsFunc *ls_kernel_func(LsArena *arena, const LsFunc *whole, const char *name,
                             LsOperators operators);

/* The body of @kernel in a block of its name. An @id of 0 gets a new one. */
const LsStmt *ls_kernel_block(LsArena *arena, const LsFunc *kernel, LsOperators operators, LsId id);
