/* Loops and blocks as a script sees them through `sch.get`. */
#include "ir/text/expr-values.h"
#include "ir/text/read.h"

LsPyValue ls_stmt_value(const LsStmt *stmt) {
  return ls_py_object(&ls_stmt_value_type, stmt);
}

static LsPyValue range_attribute(LsPy *py, LsPyValue self, const LsPyStr *name) {
  const LsRange *range = self.pointer;
  if (ls_py_str_is(name, "min"))
    return ls_expr_value(py, range->min);
  return ls_py_str_is(name, "extent") ? ls_expr_value(py, range->extent) : LS_PY_ABSENT;
}

const LsPyType ls_range_value_type = {.name = "Range", .attribute = range_attribute};

static LsPyValue axis_attribute(LsPy *py, LsPyValue self, const LsPyStr *name) {
  static const int iter_types[] = {
      [LS_AXIS_SPATIAL] = 0, [LS_AXIS_REDUCE] = 2, [LS_AXIS_SCAN] = 3, [LS_AXIS_OPAQUE] = 4};
  static const char *const kind_names[] = {[LS_AXIS_SPATIAL] = "DataPar",
                                           [LS_AXIS_REDUCE] = "CommReduce",
                                           [LS_AXIS_SCAN] = "Ordered",
                                           [LS_AXIS_OPAQUE] = "Opaque"};
  const LsAxis *axis = self.pointer;
  for (gsize i = 0; i < G_N_ELEMENTS(kind_names); i++)
    if (ls_py_str_is(name, kind_names[i]))
      return ls_py_int(iter_types[i]);
  if (!axis)
    return LS_PY_ABSENT;
  if (ls_py_str_is(name, "var"))
    return ls_expr_value(py, axis->var);
  if (ls_py_str_is(name, "dom"))
    return ls_py_object(&ls_range_value_type, &axis->range);
  return ls_py_str_is(name, "iter_type") ? ls_py_int(iter_types[axis->kind]) : LS_PY_ABSENT;
}

static const LsPyType axis_type = {
    .name = "IterVar", .is_partly_modelled = TRUE, .attribute = axis_attribute};

/* A list of values of @type that point to the @count structs at @items. */
static LsPyValue list_of_structs(LsPy *py, const LsPyType *type, const void *items, int count,
                                 gsize size) {
  LsPyValues values = {0};
  for (int i = 0; i < count; i++)
    ls_list_push(ls_py_scratch(py), &values, ls_py_object(type, (const char *)items + i * size));
  return ls_py_list(py, values);
}

#define LIST_OF_STRUCTS(py, type, list)                                                            \
  list_of_structs((py), (type), (list).items, (list).len, sizeof *(list).items)

static LsPyValue loop_attribute(LsPy *py, const LsLoop *loop, const LsPyStr *name) {
  if (ls_py_str_is(name, "loop_var"))
    return ls_expr_value(py, loop->var);
  if (ls_py_str_is(name, "kind")) /* LsLoopKind counts as TVM's ForKind does. */
    return ls_py_int(loop->kind);
  if (ls_py_str_is(name, "annotations"))
    return ls_annotations_value(py, loop->annotations);
  if (ls_py_str_is(name, "thread_binding") && loop->kind != LS_LOOP_THREAD)
    return LS_PY_NONE;
  return range_attribute(py, ls_py_object(&ls_range_value_type, &loop->range), name);
}

static LsPyValue block_attribute(LsPy *py, const LsBlock *block, const LsPyStr *name) {
  if (ls_py_str_is(name, "name_hint"))
    return ls_py_str(py, block->name);
  if (ls_py_str_is(name, "iter_vars"))
    return LIST_OF_STRUCTS(py, &axis_type, block->axes);
  if (ls_py_str_is(name, "reads"))
    return LIST_OF_STRUCTS(py, &ls_region_value_type, block->reads);
  if (ls_py_str_is(name, "writes"))
    return LIST_OF_STRUCTS(py, &ls_region_value_type, block->writes);
  if (ls_py_str_is(name, "annotations"))
    return ls_annotations_value(py, block->annotations);
  if (ls_py_str_is(name, "init"))
    return block->init ? ls_stmt_value(block->init) : LS_PY_NONE;
  if (!ls_py_str_is(name, "alloc_buffers"))
    return LS_PY_ABSENT;
  LsPyValues buffers = {0};
  LS_EACH (buffer, block->allocations)
    ls_list_push(ls_py_scratch(py), &buffers, ls_buffer_value(buffer));
  return ls_py_list(py, buffers);
}

static LsPyValue stmt_attribute(LsPy *py, LsPyValue self, const LsPyStr *name) {
  const LsStmt *stmt = self.pointer;
  /* A block stands for TVM's BlockRealize and its StmtSRef too. */
  if (ls_py_str_is(name, "stmt") || (stmt->kind == LS_STMT_BLOCK && ls_py_str_is(name, "block")))
    return self;
  if (ls_py_str_is(name, "body") && stmt->body)
    return ls_stmt_value(stmt->body);
  if (stmt->kind == LS_STMT_LOOP)
    return loop_attribute(py, &stmt->loop, name);
  if (stmt->kind == LS_STMT_BLOCK)
    return block_attribute(py, &stmt->block, name);
  if (stmt->kind == LS_STMT_STORE && ls_py_str_is(name, "buffer"))
    return ls_buffer_value(stmt->store.buffer);
  return stmt->kind == LS_STMT_STORE && ls_py_str_is(name, "value")
             ? ls_expr_value(py, stmt->store.value)
             : LS_PY_ABSENT;
}

const LsPyType ls_stmt_value_type = {
    .name = "Stmt", .is_partly_modelled = TRUE, .attribute = stmt_attribute};

static gboolean is_stmt_of_kind(LsPyValue value, LsStmtKind kind) {
  return value.type == &ls_stmt_value_type && ((const LsStmt *)value.pointer)->kind == kind;
}

static gboolean is_loop(LsPyValue value) {
  return is_stmt_of_kind(value, LS_STMT_LOOP);
}

static gboolean is_block(LsPyValue value) {
  return is_stmt_of_kind(value, LS_STMT_BLOCK);
}

static gboolean is_integer_constant(LsPyValue value) {
  return value.type == &ls_expr_value_type && ((const LsExpr *)value.pointer)->kind == LS_EXPR_INT;
}

static gboolean is_variable(LsPyValue value) {
  return value.type == &ls_expr_value_type && ((const LsExpr *)value.pointer)->kind == LS_EXPR_VAR;
}

/* `tir.IntImm` and `tir.Var` are classes as well as functions. */
static LsPyValue construct_expr(LsPyCall *call) {
  return ls_py_forward(call,
                       ls_make_expr_function(call->py, NULL, ls_py_name(call->py, call->name)));
}

void ls_define_node_classes(LsPy *py, LsPyModule *module) {
  static const LsPyType classes[] = {
      {.name = "For", .has_instance = is_loop},
      {.name = "Block", .has_instance = is_block},
      {.name = "SBlock", .has_instance = is_block},
      {.name = "IntImm", .has_instance = is_integer_constant, .construct = construct_expr},
      {.name = "Var", .has_instance = is_variable, .construct = construct_expr},
  };
  static const char *const loop_kinds[] = {"SERIAL", "PARALLEL", "VECTORIZED", "UNROLLED",
                                           "THREAD_BINDING"};
  for (gsize i = 0; i < G_N_ELEMENTS(classes); i++)
    ls_py_define_type(py, module, classes[i].name, &classes[i]);
  ls_py_define_type(py, module, "PrimFunc", &ls_func_value_type);
  ls_py_define_type(py, module, "PrimExpr", &ls_expr_value_type);
  ls_py_define_type(py, module, "Buffer", &ls_buffer_value_type);
  ls_py_define(py, module, "IterVar", ls_py_object(&axis_type, NULL));
  LsPyModule *kinds =
      ls_py_module(py, ls_format(ls_py_scratch(py), "%s.ForKind", module->name->text));
  for (gsize i = 0; i < G_N_ELEMENTS(loop_kinds); i++)
    ls_py_define(py, kinds, loop_kinds[i], ls_py_int(i));
}
