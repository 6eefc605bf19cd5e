#include "ir/compile/input/assembly.h"

#include "ir/arith/access.h"
#include "ir/core/fold.h"
#include "ir/core/walk.h"
#include "ir/exec/arguments.h"
#include "ir/fusion/operator.h"

#include <string.h>

void ls_assembly_fail(LsAssembly *self, const char *format, ...) {
  va_list args;
  va_start(args, format);
  LsDiag *diag = ls_diag_newv(self->arena, "compile/unsupported", self->here, format, args);
  va_end(args);
  ls_py_throw(self->py, NULL, diag);
}

const LsPyNode *ls_assembly_parse(LsAssembly *self, const char *expression) {
  const LsSource *source = ls_source_new(self->arena, "size", expression, strlen(expression));
  return ls_py_parse_expression(self->py, ls_source_whole(source));
}

static const LsExpr *named_size(LsAssembly *self, LsSizeScope *scope, const char *name) {
  int known = ls_strings_find(scope->names, name);
  if (known >= 0)
    return scope->values.items[known];
  ls_list_push(self->arena, &scope->names, name);
  ls_list_push(self->arena, &scope->values, ls_var(self->arena, name, LS_INT64));
  ls_list_push(self->arena, &self->sizes, ls_list_last(scope->values));
  return ls_list_last(scope->values);
}

static const LsExpr *combine_sizes(LsAssembly *self, LsSizeScope *scope, LsExprKind kind,
                                   const LsPyNode *const *operands) {
  const LsExpr *a = ls_assembly_size(self, scope, operands[0]);
  const LsExpr *b = ls_assembly_size(self, scope, operands[1]);
  if (ls_expr_is_int(b, 0) && (kind == LS_EXPR_FLOORDIV || kind == LS_EXPR_FLOORMOD))
    ls_assembly_fail(self, "a size is divided by zero");
  return ls_binary(self->arena, kind, a, b);
}

static const LsExpr *size_of_call(LsAssembly *self, LsSizeScope *scope, const LsPyNode *call) {
  static const struct {
    const char *name;
    LsExprKind kind;
  } binaries[] = {{"max", LS_EXPR_MAX}, {"min", LS_EXPR_MIN}, {"mod", LS_EXPR_FLOORMOD}};
  const LsPyNode *callee = call->child[0];
  if (callee->kind != LS_PY_NODE_NAME && callee->kind != LS_PY_NODE_ATTRIBUTE)
    return NULL;
  const char *name = callee->name->text;
  for (gsize i = 0; i < G_N_ELEMENTS(binaries); i++)
    if (call->n_children == 3 && g_ascii_strcasecmp(name, binaries[i].name) == 0)
      return combine_sizes(self, scope, binaries[i].kind, call->child + 1);
  static const char *const wrappers[] = {"int32", "int64", "prim_value", "Floor", "Ceiling", NULL};
  if (call->n_children != 2 || !g_strv_contains(wrappers, name))
    return NULL;
  const LsPyNode *operand = call->child[1];
  const LsExpr *size = ls_assembly_size(self, scope, operand);
  if (!g_str_equal(name, "Ceiling") || operand->kind != LS_PY_NODE_BINARY ||
      operand->op != LS_PY_DIV)
    return size;
  return ls_ceildiv(self->arena, ls_assembly_size(self, scope, operand->child[0]),
                    ls_assembly_size(self, scope, operand->child[1]));
}

const LsExpr *ls_assembly_size(LsAssembly *self, LsSizeScope *scope, const LsPyNode *node) {
  static const LsExprKind kinds[] = {
      [LS_PY_ADD] = LS_EXPR_ADD,           [LS_PY_SUB] = LS_EXPR_SUB,
      [LS_PY_MUL] = LS_EXPR_MUL,           [LS_PY_DIV] = LS_EXPR_FLOORDIV,
      [LS_PY_FLOORDIV] = LS_EXPR_FLOORDIV, [LS_PY_MOD] = LS_EXPR_FLOORMOD,
  };
  ls_py_check_stack(self->py);
  ls_py_spend(self->py, 1);
  const LsExpr *size = NULL;
  if (node->kind == LS_PY_NODE_NAME)
    size = named_size(self, scope, ls_py_lasting(self->py, node->name));
  else if (node->kind == LS_PY_NODE_CONSTANT && node->constant.type == &ls_py_int_type)
    size = ls_int(self->arena, LS_INT64, node->constant.integer);
  else if (node->kind == LS_PY_NODE_CONSTANT && node->constant.type == &ls_py_str_type)
    size = ls_assembly_size(self, scope, ls_assembly_parse(self, node->constant.str->text));
  else if (node->kind == LS_PY_NODE_BINARY && node->op < G_N_ELEMENTS(kinds))
    size = combine_sizes(self, scope, kinds[node->op], node->child);
  else if (node->kind == LS_PY_NODE_CALL)
    size = size_of_call(self, scope, node);
  if (!size || size->depth > LS_MAX_EXPR_DEPTH / 8)
    ls_assembly_fail(self, "a size here is neither a number, a name nor plain arithmetic on those");
  return size;
}

LsType ls_assembly_type(LsAssembly *self, const char *name) {
  LsType type;
  if (!ls_type_parse(name, &type) || type.lanes != 1 || type.kind == LS_TYPE_HANDLE ||
      type.kind == LS_TYPE_VOID)
    ls_assembly_fail(self, "`%s` is not a type of number", name);
  return type;
}

const LsBuffer *ls_assembly_buffer(LsAssembly *self, const char *name, LsType type, LsExprs shape) {
  char *plain = ls_arena_copy(self->arena, name, strlen(name) + 1);
  const char *unique = g_strcanon(plain, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
  for (int n = 1; ls_py_dict_get_name(&self->names, ls_py_name(self->py, unique)).type; n++)
    unique = ls_format(self->arena, "%s_%d", plain, n);
  ls_py_dict_set_name(self->py, &self->names, ls_py_name(self->py, unique), LS_PY_NONE);
  ls_list_push(
      self->arena, &self->buffers,
      ls_buffer_new(self->arena, (LsBuffer){.name = unique, .type = type, .shape = shape}));
  return ls_list_last(self->buffers);
}

const LsVar *ls_assembly_axis(LsAssembly *self, LsAxes *axes, const char *name, LsAxisKind kind,
                              const LsExpr *extent) {
  LsArena *arena = self->arena;
  ls_list_push(arena, axes,
               (LsAxis){ls_var(arena, ls_format(arena, "v_%s", name), extent->type), kind,
                        ls_range_to(arena, extent), ls_var(arena, name, extent->type)});
  return ls_list_last(*axes).var;
}

void ls_assembly_add_nest(LsAssembly *self, LsBlock block, const LsStmt *body) {
  LsArena *arena = self->arena;
  const LsStmt *nest =
      ls_block_with_regions(arena, (LsStmt){.block = block, .body = body}, (LsBuffers){0});
  for (int i = block.axes.len - 1; i >= 0; i--)
    nest = ls_serial_loop(arena, block.axes.items[i].binding, block.axes.items[i].range, nest);
  ls_list_push(arena, &self->nests, nest);
}

void ls_assembly_add_call(LsAssembly *self, const char *name, const char *function, LsBuffers reads,
                          LsBuffers writes) {
  LsArena *arena = self->arena;
  LsExprs args = {0};
  ls_list_push(arena, &args, ls_string(arena, function));
  LsBlock block = {.name = name};
  block.annotations =
      ls_annotations_with(arena, block.annotations, LS_OPERATOR_TYPE_KEY, args.items[0]);
  LS_EACH (buffer, reads) {
    ls_list_push(arena, &args, buffer->data);
    if (!ls_regions_find(block.reads, buffer))
      ls_list_push(arena, &block.reads, ls_region_whole(arena, buffer));
  }
  LS_EACH (buffer, writes) {
    ls_list_push(arena, &args, buffer->data);
    ls_list_push(arena, &block.writes, ls_region_whole(arena, buffer));
  }
  const LsStmt *call = ls_stmt_new(
      arena, (LsStmt){LS_STMT_EVALUATE, .value = ls_call(arena, LS_INT32, "call_extern", args)});
  ls_list_push(arena, &self->nests, ls_block(arena, block, call));
}

const LsFunc *ls_assembly_finish(LsAssembly *self, const char *name) {
  LsArena *arena = self->arena;
  LsBuffers passed = {0};
  ls_list_extend(arena, &passed, self->inputs);
  LS_EACH (buffer, self->outputs)
    if (!ls_list_has(passed, buffer))
      ls_list_push(arena, &passed, buffer);
  LsFunc func = {.name = name};
  func.attrs = ls_annotations_with(arena, func.attrs, "tir.noalias", ls_bool(arena, TRUE));
  LS_EACH (buffer, passed)
    ls_list_push(
        arena, &func.params,
        (LsParam){ls_var(arena, ls_format(arena, "var_%s", buffer->name), LS_HANDLE), buffer});
  LsBlock root = {.name = "root"};
  LS_EACH (buffer, self->buffers)
    if (!ls_list_has(passed, buffer))
      ls_list_push(arena, &root.allocations, buffer);
  func.root = ls_block(arena, root, ls_seq(arena, self->nests));

  /* A size that no parameter shows has to be passed. */
  LsExprs shown = ls_func_sizes(arena, &func), sizes = shown;
  LS_EACH (buffer, root.allocations)
    LS_EACH (extent, buffer->shape)
      ls_expr_collect(arena, extent, LS_EXPR_VAR, &sizes);
  LS_EACH (size, self->sizes)
    if (ls_stmt_uses(func.root, size))
      ls_expr_collect(arena, size, LS_EXPR_VAR, &sizes);
  for (int i = shown.len; i < sizes.len; i++)
    ls_list_push(arena, &func.params, (LsParam){sizes.items[i]});
  return ls_func_new(arena, func);
}
