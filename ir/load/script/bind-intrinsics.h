/* The names with which scripts declare tensor intrinsics. */
#pragma once

#include "ir/python/python.h"
#include "ir/tensorize/stages.h"

/* `TensorIntrin`, and the constants and groups of `tvm.tir.tensor_intrin`. */
void ls_bind_intrinsics(LsPy *py);

/* `te.decl_tensor_intrin`, `tir.decl_buffer` and `tir.ir_builder`. */
void ls_bind_stage_intrinsics(LsPy *py);

const LsStageIntrin *ls_py_to_stage_intrin(LsPy *py, LsPyValue value);
