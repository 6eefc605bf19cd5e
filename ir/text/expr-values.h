/* The IR's expressions, types and buffers as Python values. They work in TVMScript and in ordinary
 * Python alike, as in index maps and `te.compute`. Everything here may raise. */
#pragma once

#include "ir/core/annotation.h"
#include "ir/core/buffer.h"
#include "ir/python/python.h"

/* These point to an LsExpr, an LsBuffer and an LsRegion. */
extern const LsPyType ls_expr_value_type, ls_buffer_value_type, ls_region_value_type;

/* `T.float32` and the like, which make constants and variables. */
extern const LsPyType ls_dtype_value_type;

/* Fails if @e is too deep or too large to work on. */
LsPyValue ls_expr_value(LsPy *py, const LsExpr *e);
LsPyValue ls_exprs_value(LsPy *py, LsExprs exprs);
LsPyValue ls_buffer_value(const LsBuffer *buffer);
LsPyValue ls_dtype_value(LsType type);

/* As TVM converts: an int is int32, or int64 if it must be, and a float is float32. */
const LsExpr *ls_to_expr(LsPy *py, LsPyValue value);

/* The same, but a Python number takes @type if it can. */
const LsExpr *ls_to_expr_as(LsPy *py, LsPyValue value, LsType type);

/* The items of a tuple or list, or one value alone. */
LsExprs ls_to_exprs(LsPy *py, LsPyValue value);

/* An alignment or the like, clamped to an int that is not negative; 0 for None or nothing. */
int ls_to_count(LsPy *py, LsPyValue value);

/* NULL for None, nothing or "", which all mean the default. */
const char *ls_to_scope(LsPy *py, LsPyValue value);

/* A scalar integer. */
const LsExpr *ls_to_index(LsPy *py, LsPyValue value);

/* A tuple or list of those, or one alone. */
LsExprs ls_to_indices(LsPy *py, LsPyValue value);

const LsExpr *ls_to_condition(LsPy *py, LsPyValue value);

/* Also takes lists, dicts and None, and keeps what is opaque as its text. */
const LsExpr *ls_to_attribute(LsPy *py, LsPyValue value);

/* Adds the entries of a dict. Keys of TVM's own are kept in their `tir.` form. */
LsAnnotations ls_add_annotations(LsPy *py, LsAnnotations annotations, LsPyValue dict);

/* A name such as "float32", or `T.float32`; @fallback for None or nothing. */
LsType ls_to_type(LsPy *py, LsPyValue value, LsType fallback);

/* An element, a slice or a whole buffer. */
LsRegion ls_to_region(LsPy *py, LsPyValue value);

/* The indices of a load or a store at `buffer[key]`. Slices become vectors. */
LsExprs ls_to_access(LsPy *py, const LsBuffer *buffer, LsPyValue key);

/* Within a function: the flat buffer at @pointer, as TVM 0.10 and before index one. */
LsPyValue ls_buffer_at(LsPy *py, LsPyValue pointer);

/* `buffer.view(shape...)` and `buffer.view(dtype)` of TIRx. */
LsPyValue ls_read_view(LsPyCall *call);

/* The values from @start up to @stop. */
LsRange ls_range_between(LsArena *arena, const LsExpr *start, const LsExpr *stop);

/* @a and @b combined as TVM's operators do it, with its checks. */
const LsExpr *ls_combine_values(LsPy *py, LsExprKind kind, LsPyValue a, LsPyValue b);

/* @kind is LS_EXPR_SELECT or LS_EXPR_IF_THEN_ELSE. */
const LsExpr *ls_choose_values(LsPy *py, LsExprKind kind, LsPyValue condition, LsPyValue then,
                               LsPyValue otherwise);
const LsExpr *ls_cast_value(LsPy *py, LsType type, LsPyValue value);

/* `tir.const(value, type)`. */
const LsExpr *ls_constant_of(LsPy *py, LsType type, LsPyValue value);

/* The index for every @step-th element of @range, whose length must be constant. */
const LsExpr *ls_vector_index(LsPy *py, LsRange range, gint64 step);

/* The `binary` hook of expressions. */
LsPyValue ls_expr_value_binary(LsPy *py, LsPyOp op, LsPyValue left, LsPyValue right);

/* Adds `exp`, `min`, `if_then_else`, `const`, `Cast` and the rest of what T, tir and te share. */
void ls_define_expr_functions(LsPy *py, LsPyModule *module);

/* The `make_member` hook that this sets, for a module with a hook of its own. */
LsPyValue ls_make_expr_function(LsPy *py, LsPyModule *module, const LsPyStr *name);

/* Whether @e is a call or a text whose type the script did not say, and the reader cannot know. */
gboolean ls_type_is_guessed(const LsExpr *e);

/* @e with its guessed type replaced by @type, or else cast to it. */
const LsExpr *ls_retyped(LsArena *arena, const LsExpr *e, LsType type);

/* A function for an intrinsic of any name, whose result has the type that the call gives. */
LsPyValue ls_intrinsic_value(LsPy *py, const char *name);

/* The same for a name that only a back end knows. */
LsPyValue ls_unknown_intrinsic(LsPy *py, const char *name);

/* Fails with `input/invalid-ir`. */
G_NORETURN void ls_refuse_ir(LsPy *py, const char *format, ...) G_GNUC_PRINTF(2, 3);
