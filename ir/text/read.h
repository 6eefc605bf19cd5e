/* Reading TVMScript. It is Python whose decorators build IR, so the reader is a set of modules for
 * the evaluator: `tvm.script` with its `tir`, `tirx` and `ir`. */
#pragma once

#include "ir/core/module.h"
#include "ir/python/python.h"

enum {
  LS_MAX_STMT_DEPTH = 1000
};

void ls_define_tvmscript(LsPy *py);

/* Printed IR has its imports as comments. This binds `T`, `I` and the like for such @text. */
void ls_imply_tvmscript_imports(LsPy *py, const char *text);

/* The same in two steps, for text that is read in parts. */
LsDialect ls_dialect_of_text(const char *text);
void ls_imply_dialect(LsPy *py, LsDialect dialect);

/* Until this is called with NULL, a statement of a function that cannot be read stays as text, and
 * adds to @warnings. Limits and cancelling still end the reading. */
void ls_script_tolerate(LsPy *py, LsDiags *warnings);
gboolean ls_fault_is_tolerable(const LsDiag *diag);

/* The warning that @what was not understood, because of @fault. */
LsDiag *ls_kept_as_text(LsArena *arena, const LsDiag *fault, const char *what);

/* What `I.module_attrs` has set for a module that is not yet closed. */
LsAnnotations ls_script_module_attrs(LsPy *py);

/* The dialect in which the script is written, as far as it has shown. */
LsDialect ls_script_dialect(LsPy *py);
void ls_script_uses_dialect(LsPy *py, LsDialect dialect);

/* The last module that the script defined, or else one of all its functions; NULL if none. */
const LsModule *ls_script_program(LsPy *py);

/* Functions and modules as Python values. */
extern const LsPyType ls_func_value_type, ls_module_value_type;

LsPyValue ls_func_value(LsPy *py, const LsFunc *func);
LsPyValue ls_module_value(LsPy *py, const LsModule *module);

/* These raise. A function alone makes a module in which it is "main". */
const LsFunc *ls_to_func(LsPy *py, LsPyValue value);
const LsModule *ls_to_module(LsPy *py, LsPyValue value);

/* A member of a printed module. In TVM 0.7 those have no decorator. */
const LsFunc *ls_to_member_func(LsPy *py, LsPyValue value);

const LsFunc *ls_func_named(LsArena *arena, const LsFunc *func, const char *name);
LsPyValue ls_annotations_value(LsPy *py, LsAnnotations annotations);

/* A read-only view of a loop or a block, as `sch.get` gives. */
LsPyValue ls_stmt_value(const LsStmt *stmt);
extern const LsPyType ls_stmt_value_type;

/* It points to an LsRange. */
extern const LsPyType ls_range_value_type;

/* Adds `For`, `IntImm`, `PrimFunc` and the other classes that scripts test for. */
void ls_define_node_classes(LsPy *py, LsPyModule *module);
