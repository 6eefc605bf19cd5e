/* Putting one function together from the nodes of a graph. Errors are raised in the evaluator,
 * which is here to parse sizes, so all of this runs under ls_py_try(). */
#pragma once

#include "ir/core/module.h"
#include "ir/python/ast.h"
#include "ir/python/python.h"

typedef struct {
  LsArena *arena;
  LsPy *py;
  LsSpan here; /* the node being read */
  LsBuffers buffers, inputs, outputs;
  LsStmts nests;
  LsExprs sizes;
  LsPyDict names; /* of the buffers */
} LsAssembly;

/* What the names in sizes stand for. A name that is new becomes a symbolic size. */
typedef struct {
  LsStrings names;
  LsExprs values;
} LsSizeScope;

G_NORETURN void ls_assembly_fail(LsAssembly *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Integer arithmetic as Relax and AscGraph spell it. */
const LsExpr *ls_assembly_size(LsAssembly *self, LsSizeScope *scope, const LsPyNode *node);
const LsPyNode *ls_assembly_parse(LsAssembly *self, const char *expression);

LsType ls_assembly_type(LsAssembly *self, const char *name);

/* A temporary, until it is listed among the inputs or the outputs. */
const LsBuffer *ls_assembly_buffer(LsAssembly *self, const char *name, LsType type, LsExprs shape);

/* Adds an axis called `v_@name`, bound to a loop called @name, and returns its variable. */
const LsVar *ls_assembly_axis(LsAssembly *self, LsAxes *axes, const char *name, LsAxisKind kind,
                              const LsExpr *extent);

/* Adds the loops of @block's axes around it, with its regions worked out from @body. */
void ls_assembly_add_nest(LsAssembly *self, LsBlock block, const LsStmt *body);

/* Adds a block that calls @function, whose code is not in the input. */
void ls_assembly_add_call(LsAssembly *self, const char *name, const char *function, LsBuffers reads,
                          LsBuffers writes);

const LsFunc *ls_assembly_finish(LsAssembly *self, const char *name);
