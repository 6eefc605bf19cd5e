/* Tensors, operations and axes as a script sees them, and the files that bind TE's names. */
#pragma once

#include "ir/core/module.h"
#include "ir/python/python.h"
#include "ir/te/tensor.h"

extern const LsPyType ls_py_tensor_type, ls_py_compute_type, ls_py_placeholder_type,
    ls_py_axis_type;

LsTeCatalogue *ls_py_catalogue(LsPy *py);

LsPyValue ls_py_tensor(const LsBuffer *tensor);
LsPyValue ls_py_operation(const LsTeOp *op);
LsPyValue ls_py_axes(LsPy *py, LsTeAxes axes);

/* The one tensor of @op, or a tuple of them. */
LsPyValue ls_py_outputs(LsPy *py, const LsTeOp *op);

const LsBuffer *ls_py_to_tensor(LsPy *py, LsPyValue value);
const LsTeAxis *ls_py_to_axis(LsPy *py, LsPyValue value);

/* An operation, or that of a tensor. */
const LsTeOp *ls_py_to_operation(LsPy *py, LsPyValue value);

/* A sequence of extents, or one extent. */
LsExprs ls_py_to_extents(LsPy *py, LsPyValue value);

/* The arguments of a function: tensors and scalar variables. */
LsParams ls_py_to_arguments(LsPy *py, LsPyValue value);

/* `a op b` where an operand is a tensor: a new stage, as `topi` makes it. Absent for other @op. */
LsPyValue ls_py_tensor_binary(LsPy *py, LsPyOp op, LsPyValue a, LsPyValue b);
LsPyValue ls_py_tensor_cast(LsPy *py, const LsBuffer *tensor, LsType type);

void ls_bind_te(LsPy *py);
void ls_bind_te_reducers(LsPy *py, LsPyModule *module);
void ls_bind_te_schedules(LsPy *py, LsPyModule *module);
void ls_bind_topi(LsPy *py);

/* All of the script's computes as one function, for a script that makes none; or NULL. */
const LsModule *ls_te_program(LsPy *py);

/* Ends the script's TE schedules. With @is_complete, the script ran to its end. */
void ls_te_schedules_finish(LsPy *py, gboolean is_complete);

/* The step at which a TE schedule stands; -1 for any other value. */
int ls_te_schedule_step(LsPyValue value);

/* The id of a tensor, axis, stage or TE schedule; 0 for any other value. */
LsId ls_te_handle_id(LsPyValue value);
