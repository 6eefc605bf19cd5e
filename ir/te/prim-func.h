/* `te.create_prim_func`: operations as a TensorIR function, a loop nest and a block for each. */
#pragma once

#include "ir/core/module.h"
#include "ir/te/tensor.h"

/* @args are tensors, and scalars that are passed as they are. Returns NULL with @diag set if a
 * placeholder is read but not among them. */
const LsFunc *ls_te_create_prim_func(const LsTeCatalogue *catalogue, LsParams args, LsSpan span,
                                     LsDiag **diag);

/* An error if @op is a placeholder that @args leave out; otherwise NULL. */
LsDiag *ls_te_check_passed(LsArena *arena, const LsTeOp *op, LsParams args, LsSpan span);

gboolean ls_te_is_passed(LsParams args, const LsBuffer *tensor);

/* The function "main" around @root. Tensors among @args get a handle. */
const LsFunc *ls_te_func(LsArena *arena, LsParams args, const LsStmt *root, LsSpan span);
