/* A Relax function is a list of bindings. Each `call_tir` brings in a copy of its kernel's body,
 * over the caller's tensors and sizes, and another Relax function is read in place of its call. */
#include "ir/arith/simplify.h"
#include "ir/compile/input/readers.h"
#include "ir/core/fold.h"
#include "ir/core/substitute.h"
#include "ir/core/walk.h"
#include "ir/exec/arguments.h"
#include "ir/text/print.h"

#include <string.h>

enum {
  MAX_CALL_DEPTH = 32,
  MAX_NESTS = 20000,
};

/* A tensor, a tuple, or else a value that only a kernel's parameter can give a shape to. */
typedef struct Value Value;
typedef LS_LIST(const Value *) Values;
struct Value {
  const LsBuffer *tensor;
  Values items;
  const LsPyNode *constant;
};

typedef struct {
  LsAssembly *assembly;
  LsArena *arena;
  const LsSnapshot *snapshot;
  const LsSource *source;
  LsPyNodes functions;
  int depth;
  LsPyDict bound; /* of the function being read, as its sizes are */
  LsSizeScope sizes;
  const char *binding; /* the name that is being bound */
} Reader;

static const Value *read_function(Reader caller, const LsPyNode *def, const Values *arguments);
static const Value *evaluate(Reader *self, const LsPyNode *node, const LsPyNode *type);

static const char *text_of(const Reader *self, const LsPyNode *node) {
  return ls_span_text(self->arena, (LsSpan){self->source, node->start, node->end});
}

/* The last part of a dotted name; "" for anything else. */
static const char *last_name(const LsPyNode *node) {
  return node->kind == LS_PY_NODE_NAME || node->kind == LS_PY_NODE_ATTRIBUTE ? node->name->text
                                                                             : "";
}

static gboolean is_call_of(const LsPyNode *node, const char *name) {
  return node->kind == LS_PY_NODE_CALL && g_str_equal(last_name(node->child[0]), name);
}

static gboolean is_sequence(const LsPyNode *node) {
  return node->kind == LS_PY_NODE_TUPLE || node->kind == LS_PY_NODE_LIST;
}

/* The argument at @position, or the one called @keyword; or NULL. */
static const LsPyNode *argument(const LsPyNode *call, int position, const char *keyword) {
  for (int i = 1; i < call->n_children; i++) {
    const LsPyNode *node = call->child[i];
    if (node->kind != LS_PY_NODE_KEYWORD && i - 1 == position)
      return node;
    if (node->kind == LS_PY_NODE_KEYWORD && node->name && g_str_equal(node->name->text, keyword))
      return node->child[0];
  }
  return NULL;
}

/* The items of `(a, b)`, `[a, b]` or `R.shape([a, b])`; anything else is one item. */
static LsPyNodes items_of(const Reader *self, const LsPyNode *node) {
  if (is_call_of(node, "shape") && node->n_children == 2)
    node = node->child[1];
  if (is_sequence(node) || is_call_of(node, "tuple") || is_call_of(node, "Tuple"))
    return ls_py_children(node, is_sequence(node) ? 0 : 1);
  return ls_list_copy(self->arena, LS_LIST_OF(LsPyNodes, node));
}

static const Value *new_value(const Reader *self, Value fields) {
  return ls_arena_copy(self->arena, &fields, sizeof fields);
}

static const LsPyNode *shape_of_type(const LsPyNode *type) {
  const LsPyNode *shape = type && is_call_of(type, "Tensor") ? argument(type, 0, "shape") : NULL;
  return shape && (is_sequence(shape) || is_call_of(shape, "shape")) ? shape : NULL;
}

/* New tensors of @type, which are also added to @tensors. */
static const Value *allocate(Reader *self, const LsPyNode *type, LsBuffers *tensors) {
  ls_py_check_stack(self->assembly->py);
  Value value = {0};
  if (type && (is_sequence(type) || is_call_of(type, "Tuple"))) {
    LsPyNodes items = items_of(self, type);
    LS_EACH (item, items) {
      const Value *allocated = allocate(self, item, tensors);
      ls_list_push(self->arena, &value.items, allocated);
    }
    return new_value(self, value);
  }
  const LsPyNode *dtype = shape_of_type(type) ? argument(type, 1, "dtype") : NULL;
  if (!dtype || dtype->kind != LS_PY_NODE_CONSTANT || dtype->constant.type != &ls_py_str_type)
    ls_assembly_fail(self->assembly, "`%s` is not a tensor whose shape and type are written out",
                     self->binding);
  LsExprs shape = {0};
  LsPyNodes extents = items_of(self, shape_of_type(type));
  LS_EACH (extent, extents)
    ls_list_push(self->arena, &shape, ls_assembly_size(self->assembly, &self->sizes, extent));
  value.tensor =
      ls_assembly_buffer(self->assembly, self->binding,
                         ls_assembly_type(self->assembly, dtype->constant.str->text), shape);
  ls_list_push(self->arena, tensors, value.tensor);
  return new_value(self, value);
}

static const LsExpr *literal_of(LsArena *arena, const LsPyNode *node, LsType type) {
  if (node && node->kind == LS_PY_NODE_UNARY && node->op == LS_PY_NEGATE &&
      node->child[0]->kind == LS_PY_NODE_CONSTANT) {
    const LsExpr *magnitude = literal_of(arena, node->child[0], type);
    return magnitude ? ls_sub(arena, ls_number(arena, type, 0), magnitude) : NULL;
  }
  if (!node || node->kind != LS_PY_NODE_CONSTANT)
    return NULL;
  if (node->constant.type == &ls_py_float_type)
    return ls_cast(arena, type, ls_float(arena, LS_FLOAT64, node->constant.real));
  return node->constant.type == &ls_py_int_type ? ls_number(arena, type, node->constant.integer)
                                                : NULL;
}

/* A number is filled in. A printed module leaves arrays out, so those become inputs. */
static const LsBuffer *buffer_of_constant(Reader *self, const LsPyNode *node, LsType type,
                                          LsExprs shape) {
  LsAssembly *assembly = self->assembly;
  const LsBuffer *buffer = ls_assembly_buffer(assembly, "constant", type, shape);
  const LsExpr *number = is_call_of(node, "const") && shape.len == 0
                             ? literal_of(self->arena, argument(node, 0, "value"), type)
                             : NULL;
  if (number)
    ls_assembly_add_nest(assembly, (LsBlock){.name = buffer->name},
                         ls_store(self->arena, buffer, shape, number));
  else
    ls_list_push(self->arena, &assembly->inputs, buffer);
  return buffer;
}

static void learn_sizes(Reader *self, const LsFunc *kernel, const LsBuffer *param,
                        const LsBuffer *tensor, LsSubst *subst) {
  if (param->shape.len != tensor->shape.len || !ls_type_equal(param->type, tensor->type))
    ls_assembly_fail(self->assembly, "`%s` has another type or rank than parameter `%s` of `%s`",
                     tensor->name, param->name, kernel->name);
  if (param->strides.len > 0 || param->elem_offset)
    ls_assembly_fail(self->assembly, "parameter `%s` of `%s` has strides or an offset", param->name,
                     kernel->name);
  for (int dim = 0; dim < param->shape.len; dim++) {
    const LsExpr *size = param->shape.items[dim];
    if (size->kind == LS_EXPR_VAR && !ls_subst_lookup(subst, size))
      ls_subst_var(self->arena, subst, size,
                   ls_cast(self->arena, size->type, tensor->shape.items[dim]));
  }
}

static void bind_buffer(Reader *self, const LsFunc *kernel, const LsBuffer *param,
                        const Value *value, LsSubst *subst) {
  LsArena *arena = self->arena;
  LsExprs shape = ls_substitute_all(arena, subst, param->shape);
  if (!value->tensor && !value->constant)
    ls_assembly_fail(self->assembly, "`%s` is given a tuple for `%s`", kernel->name, param->name);
  const LsBuffer *tensor =
      value->tensor ? value->tensor : buffer_of_constant(self, value->constant, param->type, shape);
  for (int dim = 0; dim < shape.len; dim++) {
    const LsExpr *wanted = shape.items[dim], *given = tensor->shape.items[dim];
    const LsExpr *gap = ls_simplify(ls_known_new(arena), ls_sub(arena, wanted, given));
    if (gap->kind == LS_EXPR_INT && gap->value != 0)
      ls_assembly_fail(self->assembly, "axis %d of `%s` has %s elements, but `%s` takes %s", dim,
                       tensor->name, ls_print_expr(arena, given), kernel->name,
                       ls_print_expr(arena, wanted));
  }
  ls_subst_buffer(arena, subst, param, tensor);
}

/* The kernel's own buffers have shapes in its sizes too. */
static void bind_temporaries(Reader *self, const LsFunc *kernel, LsSubst *subst) {
  LsArena *arena = self->arena;
  LsStmts blocks = ls_stmt_collect(arena, kernel->root, LS_STMT_BLOCK);
  LS_EACH (block, blocks) {
    LS_EACH (buffer, block->block.allocations) {
      LsBuffer fields = *buffer;
      fields.shape = ls_substitute_all(arena, subst, buffer->shape);
      ls_subst_buffer(arena, subst, buffer,
                      block == kernel->root ? ls_assembly_buffer(self->assembly, buffer->name,
                                                                 buffer->type, fields.shape)
                                            : ls_buffer_new(arena, fields));
    }
  }
}

/* @values has one for each parameter. */
static void write_out_kernel(Reader *self, const LsFunc *kernel, Values values) {
  LsArena *arena = self->arena;
  if (values.len != kernel->params.len)
    ls_assembly_fail(self->assembly, "`%s` takes %d arguments, and is given %d", kernel->name,
                     kernel->params.len, values.len);
  if (kernel->root->block.matches.len > 0 || self->assembly->nests.len > MAX_NESTS)
    ls_assembly_fail(self->assembly, "`%s` has views at its root, or is one of too many kernels",
                     kernel->name);
  LsSubst subst = {0};
  for (int i = 0; i < values.len; i++) {
    LsParam param = kernel->params.items[i];
    const Value *value = values.items[i];
    if (param.buffer && value->tensor)
      learn_sizes(self, kernel, param.buffer, value->tensor, &subst);
    else if (!param.buffer && value->constant && ls_type_is_integer(param.var->type))
      ls_subst_var(arena, &subst, param.var,
                   ls_cast(arena, param.var->type,
                           ls_assembly_size(self->assembly, &self->sizes, value->constant)));
    else if (!param.buffer)
      ls_assembly_fail(self->assembly, "`%s` of `%s` is not a tensor or a size", param.var->name,
                       kernel->name);
  }
  LsExprs sizes = ls_func_sizes(arena, kernel);
  LS_EACH (size, sizes)
    if (!ls_subst_lookup(&subst, size))
      ls_assembly_fail(self->assembly, "no argument says what the size `%s` of `%s` is", size->name,
                       kernel->name);
  for (int i = 0; i < values.len; i++)
    if (kernel->params.items[i].buffer)
      bind_buffer(self, kernel, kernel->params.items[i].buffer, values.items[i], &subst);
  bind_temporaries(self, kernel, &subst);
  const LsStmt *body = ls_stmt_clone(arena, ls_substitute_stmt(arena, &subst, kernel->root->body));
  ls_list_extend(arena, &self->assembly->nests, ls_stmt_members(arena, body));
}

static const LsPyNode *result_type(const LsPyNode *call, const LsPyNode *annotation) {
  const LsPyNode *type = argument(call, is_call_of(call, "call_tir") ? 2 : -1, "out_sinfo");
  type = type ? type : argument(call, -1, "out_ty");
  return type ? type : annotation;
}

static const Value *call_kernel(Reader *self, const LsPyNode *call, const LsFunc *kernel,
                                const LsPyNode *annotation) {
  LsArena *arena = self->arena;
  const LsPyNode *operands = argument(call, 1, "args"), *sizes = argument(call, 3, "tir_vars");
  const Value *given = operands ? evaluate(self, operands, NULL) : new_value(self, (Value){0});
  Values values = given->items;
  ls_list_seal(&values);
  if (given->tensor || given->constant)
    ls_list_push(arena, &values, given);
  LsBuffers results = {0};
  const Value *result = allocate(self, result_type(call, annotation), &results);
  LS_EACH (tensor, results)
    ls_list_push(arena, &values, new_value(self, (Value){tensor}));
  LsPyNodes scalars = sizes ? items_of(self, sizes) : (LsPyNodes){0};
  LS_EACH (scalar, scalars)
    ls_list_push(arena, &values, new_value(self, (Value){.constant = scalar}));
  write_out_kernel(self, kernel, values);
  return result;
}

static void collect_tensors(Reader *self, const Value *value, LsBuffers *tensors) {
  ls_py_check_stack(self->assembly->py);
  ls_py_spend(self->assembly->py, 1);
  if (value->tensor)
    ls_list_push(self->arena, tensors, value->tensor);
  LS_EACH (item, value->items)
    collect_tensors(self, item, tensors);
}

static Values evaluate_all(Reader *self, LsPyNodes nodes) {
  Values values = {0};
  LS_EACH (node, nodes) {
    const Value *value = node->kind == LS_PY_NODE_KEYWORD ? NULL : evaluate(self, node, NULL);
    if (value)
      ls_list_push(self->arena, &values, value);
  }
  return values;
}

/* An operator that was never legalised, or a library's function. */
static const Value *call_opaque(Reader *self, const LsPyNode *call, const LsPyNode *annotation) {
  const LsPyNode *first = argument(call, 0, "func");
  gboolean is_named =
      first && first->kind == LS_PY_NODE_CONSTANT && first->constant.type == &ls_py_str_type;
  LsBuffers reads = {0}, writes = {0};
  collect_tensors(self, &(Value){.items = evaluate_all(self, ls_py_children(call, 1))}, &reads);
  const Value *result = allocate(self, result_type(call, annotation), &writes);
  ls_assembly_add_call(self->assembly, self->binding,
                       is_named ? ls_py_lasting(self->assembly->py, first->constant.str)
                                : text_of(self, call->child[0]),
                       reads, writes);
  return result;
}

static const LsPyNode *find_function(const Reader *self, const char *name) {
  LS_EACH (def, self->functions)
    if (g_str_equal(def->name->text, name))
      return def;
  return NULL;
}

/* The names in a shape stand for the sizes of the tensor that it is matched with. */
static void match_type(Reader *self, const LsPyNode *type, const Value *value) {
  LsPyNodes extents = shape_of_type(type) ? items_of(self, shape_of_type(type)) : (LsPyNodes){0};
  for (int dim = 0; value->tensor && dim < MIN(extents.len, value->tensor->shape.len); dim++) {
    const LsPyNode *extent = extents.items[dim];
    if (extent->kind == LS_PY_NODE_CONSTANT && extent->constant.type == &ls_py_str_type)
      extent = ls_assembly_parse(self->assembly, extent->constant.str->text);
    if (extent->kind != LS_PY_NODE_NAME)
      continue;
    ls_list_push(self->arena, &self->sizes.names, ls_py_lasting(self->assembly->py, extent->name));
    ls_list_push(self->arena, &self->sizes.values, value->tensor->shape.items[dim]);
  }
}

static const Value *evaluate_call(Reader *self, const LsPyNode *call, const LsPyNode *type) {
  static const char *const constants[] = {"const", "shape", "prim_value", "str", "dtype", NULL};
  const char *callee = last_name(call->child[0]);
  if (g_strv_contains(constants, callee))
    return new_value(self, (Value){.constant = call});
  if (g_str_equal(callee, "tuple"))
    return new_value(self, (Value){.items = evaluate_all(self, ls_py_children(call, 1))});
  if (g_str_equal(callee, "match_cast") && call->n_children == 3) {
    const Value *value = evaluate(self, call->child[1], NULL);
    match_type(self, call->child[2], value);
    return value;
  }
  const LsModule *kernels = self->snapshot->module;
  const LsPyNode *named = g_str_equal(callee, "call_tir") ? argument(call, 0, "gvar") : NULL;
  const LsFunc *kernel = named && kernels ? ls_module_find(kernels, last_name(named)) : NULL;
  if (kernel)
    return call_kernel(self, call, kernel, type);
  if (kernels && !g_str_has_prefix(text_of(self, call), "R.") && ls_module_find(kernels, callee))
    ls_assembly_fail(self->assembly,
                     "`%s` is called for its effect, as it is once memory is planned", callee);
  if (g_str_has_prefix(text_of(self, call), "R.") || !find_function(self, callee))
    return call_opaque(self, call, type);
  Values arguments = evaluate_all(self, ls_py_children(call, 1));
  return read_function(*self, find_function(self, callee), &arguments);
}

static const Value *evaluate(Reader *self, const LsPyNode *node, const LsPyNode *type) {
  ls_py_check_stack(self->assembly->py);
  ls_py_spend(self->assembly->py, 1);
  if (node->kind == LS_PY_NODE_NAME && ls_py_dict_get_name(&self->bound, node->name).type)
    return ls_py_dict_get_name(&self->bound, node->name).pointer;
  if (node->kind == LS_PY_NODE_CALL)
    return evaluate_call(self, node, type);
  if (is_sequence(node))
    return new_value(self, (Value){.items = evaluate_all(self, ls_py_children(node, 0))});
  if (node->kind == LS_PY_NODE_SUBSCRIPT) {
    const Value *tuple = evaluate(self, node->child[0], NULL);
    const LsExpr *index = literal_of(self->arena, node->child[1], LS_INT64);
    if (index && index->value >= 0 && index->value < tuple->items.len)
      return tuple->items.items[index->value];
  }
  return new_value(self, (Value){.constant = node});
}

static void bind(Reader *self, const LsPyStr *name, const Value *value) {
  static const LsPyType value_type = {.name = "value"};
  ls_py_dict_set_name(self->assembly->py, &self->bound, name,
                      (LsPyValue){&value_type, .pointer = value});
}

static void start_binding(Reader *self, const LsPyStr *name) {
  self->binding = ls_py_lasting(self->assembly->py, name);
  for (int i = 0; self->depth == 1 && i < self->snapshot->graph->nodes.len; i++)
    if (g_str_equal(self->snapshot->graph->nodes.items[i].name, self->binding))
      self->assembly->here = self->snapshot->graph->nodes.items[i].span;
}

/* Returns what a `return` among them gives, or NULL. */
static const Value *read_statement(Reader *self, const LsPyNode *node) {
  const Value *result = NULL;
  if (node->kind == LS_PY_NODE_SUITE) {
    for (int i = 0; i < node->n_children && !result; i++)
      result = read_statement(self, node->child[i]);
  } else if (node->kind == LS_PY_NODE_WITH) {
    result = read_statement(self, node->child[1]);
  } else if (node->kind == LS_PY_NODE_RETURN && node->child[0]) {
    self->binding = "result";
    result = evaluate(self, node->child[0], NULL);
  } else if ((node->kind == LS_PY_NODE_ASSIGN || node->kind == LS_PY_NODE_ANNOTATED) &&
             node->child[0]) {
    if (g_str_has_prefix(text_of(self, node->child[0]), "T."))
      return NULL;
    if (node->child[1]->kind != LS_PY_NODE_NAME)
      ls_assembly_fail(self->assembly, "`%s` is not one name", text_of(self, node->child[1]));
    start_binding(self, node->child[1]->name);
    bind(
        self, node->child[1]->name,
        evaluate(self, node->child[0], node->kind == LS_PY_NODE_ANNOTATED ? node->child[2] : NULL));
  } else if (node->kind != LS_PY_NODE_CONSTANT && !is_call_of(node, "output") &&
             !is_call_of(node, "func_attr")) {
    ls_assembly_fail(self->assembly, "`%s` is more than a binding", text_of(self, node));
  }
  return result;
}

/* Without @arguments, the parameters become inputs. */
static const Value *read_function(Reader caller, const LsPyNode *def, const Values *arguments) {
  Reader self = caller;
  self.bound = (LsPyDict){0};
  self.sizes = (LsSizeScope){0};
  LsPyNodes params = ls_py_children(def->child[0], 0);
  if (++self.depth > MAX_CALL_DEPTH || (arguments && arguments->len != params.len))
    ls_assembly_fail(self.assembly, "`%s` calls itself, or is given the wrong number of arguments",
                     def->name->text);
  for (int i = 0; i < params.len; i++) {
    const LsPyNode *param = params.items[i], *type = param->n_children > 0 ? param->child[0] : NULL;
    start_binding(&self, param->name);
    if (arguments) {
      match_type(&self, type, arguments->items[i]);
      bind(&self, param->name, arguments->items[i]);
    } else if (!type || !(is_call_of(type, "Shape") || is_call_of(type, "Prim"))) {
      bind(&self, param->name, allocate(&self, type, &self.assembly->inputs));
    }
  }
  const Value *result = read_statement(&self, def->child[1]);
  if (!result)
    ls_assembly_fail(self.assembly, "`%s` returns nothing", def->name->text);
  return result;
}

/* `main`, or else the first that is not private. */
static const LsPyNode *find_entry(const Reader *self) {
  if (find_function(self, "main"))
    return find_function(self, "main");
  LS_EACH (def, self->functions)
    if (def->n_children < 3 || !strstr(text_of(self, def->child[2]->child[0]), "private=True"))
      return def;
  return self->functions.len > 0 ? self->functions.items[0] : NULL;
}

const LsFunc *ls_assemble_relax(LsAssembly *assembly, const LsSnapshot *snapshot,
                                const char *name) {
  LsArena *arena = assembly->arena;
  Reader self = {assembly, arena, snapshot,
                 ls_source_new(arena, "Relax", snapshot->relax, strlen(snapshot->relax))};
  const LsPyNode *suite = ls_py_parse_lines(assembly->py, ls_source_whole(self.source));
  LS_EACH (node, ls_py_children(suite, 0))
    if (node->kind == LS_PY_NODE_DEF)
      ls_list_push(arena, &self.functions, node);
  const LsPyNode *entry = name ? find_function(&self, name) : find_entry(&self);
  if (!entry)
    ls_assembly_fail(assembly, "there is no Relax function `%s`", name ? name : "main");
  collect_tensors(&self, read_function(self, entry, NULL), &assembly->outputs);
  return ls_assembly_finish(assembly, ls_py_lasting(assembly->py, entry->name));
}
