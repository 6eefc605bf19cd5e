/* An AscGraph names the axes of every tensor, and an operator lines its operands up by those names.
 * An extent of 1 is broadcast where it is read, and reduced to where it is written. Only `Load`
 * and `Store` go by strides. */
#include "ir/arith/simplify.h"
#include "ir/compile/input/asc-operators.h"
#include "ir/compile/input/readers.h"
#include "ir/core/fold.h"
#include "ir/fusion/operator.h"

#include <string.h>

typedef struct {
  const LsOpNode *node;
  LsIntegers operands;
  const char *port; /* the name of the output that it is stored to, or NULL */
  gboolean is_read, is_started, is_done;

  LsType type;
  LsStrings axes;
  LsExprs shape, strides; /* no strides if it is compact */
  const LsBuffer *buffer; /* NULL for a scalar, and for an input until it is loaded */
  const LsExpr *scalar;
} Tensor;

typedef struct {
  LsAssembly *assembly;
  LsArena *arena;
  LsSizeScope sizes;
  Tensor *tensors;
} Reader;

static const char *attr_of(LsOpAttrs attrs, const char *key) {
  LS_EACH (attr, attrs)
    if (g_str_equal(attr.key, key))
      return attr.value;
  return NULL;
}

static Tensor *operand_of(const Reader *self, const Tensor *tensor, int position) {
  if (position >= tensor->operands.len)
    ls_assembly_fail(self->assembly, "`%s` has no input", tensor->node->name);
  return &self->tensors[tensor->operands.items[position]];
}

static gboolean is_type(const Tensor *tensor, const char *type) {
  return g_str_equal(tensor->node->type, type);
}

/* The value in `i: 0`, `s: "1.5"` or `expression: "s0"`; or NULL. */
static const char *ir_attr(const Reader *self, const Tensor *tensor, const char *name) {
  const char *text = attr_of(tensor->node->attrs, ls_format(self->arena, "ir_attr.%s", name));
  if (!text || !strchr(text, ':'))
    return text;
  text = strchr(text, ':') + 1;
  text += strspn(text, " \"");
  return ls_strndup(self->arena, text, strcspn(text, "\""));
}

static LsExprs sizes_of(Reader *self, const char *list) {
  LsExprs sizes = {0};
  const LsPyNode *node = list ? ls_assembly_parse(self->assembly, list) : NULL;
  LS_EACH (item, ls_py_children(node && node->kind == LS_PY_NODE_LIST ? node : NULL, 0))
    ls_list_push(self->arena, &sizes, ls_assembly_size(self->assembly, &self->sizes, item));
  return sizes;
}

static LsStrings names_of(LsArena *arena, const char *list) {
  LsStrings names = {0};
  for (const char *at = list ? list + strspn(list, "[], ") : ""; *at; at += strspn(at, "[], ")) {
    ls_list_push(arena, &names, ls_strndup(arena, at, strcspn(at, "[], ")));
    at += strcspn(at, "[], ");
  }
  return names;
}

/* What a node leaves out, it has from its first operand that is a tensor. */
static void describe(Reader *self, Tensor *tensor) {
  LsArena *arena = self->arena;
  const LsOpNode *node = tensor->node;
  if (node->results.len > 1)
    ls_assembly_fail(self->assembly, "`%s` has several outputs", node->name);
  const Tensor *model = &(Tensor){.type = LS_FLOAT32};
  for (int i = tensor->operands.len - 1; i >= 0; i--)
    model = operand_of(self, tensor, i)->scalar ? model : operand_of(self, tensor, i);
  const char *result = node->results.len > 0 ? node->results.items[0] : NULL;
  tensor->type =
      result ? ls_assembly_type(self->assembly, ls_strndup(arena, result, strcspn(result, "[")))
             : model->type;
  tensor->shape = sizes_of(self, result ? strchr(result, '[') : NULL);
  tensor->shape = tensor->shape.len > 0 ? tensor->shape : model->shape;
  tensor->strides = sizes_of(self, attr_of(node->attrs, "y.strides"));
  if (tensor->strides.len != tensor->shape.len)
    tensor->strides = (LsExprs){0};

  LsStrings choices[] = {names_of(arena, attr_of(node->attrs, "y.axis")),
                         names_of(arena, attr_of(node->attrs, "axis")), model->axes};
  for (gsize i = 0; i < G_N_ELEMENTS(choices) && tensor->axes.len == 0; i++)
    if (choices[i].len == tensor->shape.len)
      tensor->axes = choices[i];
  while (tensor->axes.len < tensor->shape.len)
    ls_list_push(arena, &tensor->axes, ls_format(arena, "z%d", tensor->axes.len));
}

static LsExprs compact_strides(LsArena *arena, LsExprs shape) {
  LsExprs strides = ls_list_copy(arena, shape);
  const LsExpr *stride = ls_int(arena, LS_INT64, 1);
  for (int dim = shape.len - 1; dim >= 0; dim--) {
    strides.items[dim] = stride;
    stride = ls_mul(arena, stride, shape.items[dim]);
  }
  return strides;
}

static const LsExpr *offset_of(Reader *self, const Tensor *transfer) {
  const char *text = ir_attr(self, transfer, "offset");
  return ls_assembly_size(self->assembly, &self->sizes,
                          ls_assembly_parse(self->assembly, text && *text ? text : "0"));
}

/* The indices of a buffer of @shape that @transfer reaches with @vars, if each of its axes runs
 * through one dimension. */
static gboolean match_dimensions(Reader *self, const Tensor *transfer, LsExprs vars, LsExprs shape,
                                 LsExprs *indices) {
  LsArena *arena = self->arena;
  LsKnown known = ls_known_new(arena);
  LsExprs own = transfer->strides.len ? transfer->strides : compact_strides(arena, transfer->shape);
  LsExprs strides = compact_strides(arena, shape);
  *indices = ls_list_copy(arena, shape);
  for (int dim = 0; dim < shape.len; dim++)
    indices->items[dim] = ls_int(arena, LS_INT64, 0);
  for (int axis = 0; axis < vars.len; axis++) {
    if (ls_expr_is_int(transfer->shape.items[axis], 1) || ls_expr_is_int(own.items[axis], 0))
      continue;
    int dim = 0;
    while (dim < shape.len && !(indices->items[dim]->kind == LS_EXPR_INT &&
                                ls_prove_equal(known, own.items[axis], strides.items[dim]) &&
                                ls_prove_le(known, transfer->shape.items[axis], shape.items[dim])))
      dim++;
    if (dim == shape.len)
      return FALSE;
    indices->items[dim] = vars.items[axis];
  }
  return ls_expr_is_int(offset_of(self, transfer), 0);
}

static const LsExpr *address_of(Reader *self, const Tensor *transfer, LsExprs vars) {
  LsArena *arena = self->arena;
  LsExprs own = transfer->strides.len ? transfer->strides : compact_strides(arena, transfer->shape);
  const LsExpr *address = offset_of(self, transfer);
  for (int axis = 0; axis < vars.len; axis++)
    address = ls_add(arena, address, ls_mul(arena, vars.items[axis], own.items[axis]));
  return address;
}

static LsExprs element_of(Reader *self, const Tensor *transfer, LsExprs vars, LsExprs shape) {
  LsArena *arena = self->arena;
  LsExprs indices;
  if (match_dimensions(self, transfer, vars, shape, &indices))
    return indices;
  const LsExpr *rest = address_of(self, transfer, vars);
  for (int dim = shape.len - 1; dim >= 0; dim--) {
    gboolean is_last = dim == 0 || ls_expr_is_int(shape.items[dim], 0);
    indices.items[dim] = is_last ? rest : ls_floormod(arena, rest, shape.items[dim]);
    rest = is_last ? rest : ls_floordiv(arena, rest, shape.items[dim]);
  }
  return indices;
}

/* The shape of memory that only @transfer describes: its own, that reversed, or else flat. */
static LsExprs memory_shape(Reader *self, const Tensor *transfer, LsExprs vars) {
  LsArena *arena = self->arena;
  LsExprs reversed = {0}, last = {0}, indices;
  LS_EACH (extent, transfer->shape) {
    ls_list_insert(arena, &reversed, 0, extent);
    ls_list_push(arena, &last, ls_offset(arena, extent, -1));
  }
  if (match_dimensions(self, transfer, vars, transfer->shape, &indices))
    return transfer->shape;
  if (match_dimensions(self, transfer, vars, reversed, &indices))
    return reversed;
  const LsExpr *size = ls_offset(arena, address_of(self, transfer, last), 1);
  return ls_list_copy(arena, LS_LIST_OF(LsExprs, ls_simplify(ls_known_new(arena), size)));
}

/* An axis of @operand that @tensor lacks, or has with extent 1, is added to @reduced. */
static const LsExpr *read_operand(Reader *self, const Tensor *tensor, LsExprs vars,
                                  const Tensor *operand, LsAxes *reduced) {
  LsArena *arena = self->arena;
  if (operand->scalar)
    return operand->scalar;
  LsExprs indices = {0};
  for (int dim = 0; dim < operand->shape.len; dim++) {
    const char *name = operand->axes.items[dim];
    const LsExpr *extent = operand->shape.items[dim];
    int own = ls_strings_find(tensor->axes, name);
    if (own < 0 && !reduced && operand->shape.len == vars.len)
      own = dim;
    if (ls_expr_is_int(extent, 1))
      ls_list_push(arena, &indices, ls_int(arena, LS_INT64, 0));
    else if (own >= 0 && ls_prove_equal(ls_known_new(arena), extent, tensor->shape.items[own]))
      ls_list_push(arena, &indices, vars.items[own]);
    else if (reduced)
      ls_list_push(arena, &indices,
                   ls_assembly_axis(self->assembly, reduced, ls_format(arena, "r_%s", name),
                                    LS_AXIS_REDUCE, extent));
    else
      return NULL;
  }
  return ls_load(arena, operand->buffer, indices);
}

static void give_buffer(Reader *self, Tensor *tensor, LsExprs shape) {
  if (!tensor->buffer && !tensor->scalar)
    tensor->buffer = ls_assembly_buffer(
        self->assembly, tensor->port ? tensor->port : tensor->node->name, tensor->type, shape);
}

static const LsExpr *load(Reader *self, const Tensor *tensor, LsExprs vars) {
  Tensor *source = operand_of(self, tensor, 0);
  if (source->scalar)
    return source->scalar;
  give_buffer(self, source, source->shape.len ? source->shape : memory_shape(self, tensor, vars));
  return ls_load(self->arena, source->buffer,
                 element_of(self, tensor, vars, source->buffer->shape));
}

/* NULL if the operator is not understood. A reduction gives @block its axes and its init. */
static const LsExpr *compute(Reader *self, const Tensor *tensor, LsExprs vars, LsBlock *block) {
  LsArena *arena = self->arena;
  if (is_type(tensor, "Load"))
    return ls_cast(arena, tensor->type, load(self, tensor, vars));
  LsAscReducer reducer;
  gboolean reduces = tensor->operands.len == 1 &&
                     ls_asc_reducer(arena, tensor->node->type, tensor->type, &reducer);
  LsExprs operands = {0};
  for (int i = 0; i < tensor->operands.len; i++) {
    Tensor *operand = operand_of(self, tensor, i);
    give_buffer(self, operand, operand->shape);
    if (operand->buffer && !ls_exprs_equal(operand->buffer->shape, operand->shape))
      return NULL;
    ls_list_push(arena, &operands,
                 read_operand(self, tensor, vars, operand, reduces ? &block->axes : NULL));
    if (!ls_list_last(operands))
      return NULL;
  }
  if (block->axes.len == vars.len) {
    gboolean copies = reduces || is_type(tensor, "Store") || is_type(tensor, "Output");
    return ls_asc_elementwise(arena, copies ? "Identity" : tensor->node->type, tensor->type,
                              operands);
  }
  const LsExpr *term = ls_cast(arena, tensor->type, operands.items[0]);
  for (int i = vars.len; reducer.is_mean && i < block->axes.len; i++)
    term = ls_binary(arena, LS_EXPR_DIV, term,
                     ls_cast(arena, tensor->type, block->axes.items[i].range.extent));
  block->init = ls_store(arena, tensor->buffer, vars, reducer.identity);
  return ls_binary(arena, reducer.combiner, ls_load(arena, tensor->buffer, vars), term);
}

static void add_opaque(Reader *self, const Tensor *tensor) {
  LsBuffers reads = {0};
  for (int i = 0; i < tensor->operands.len; i++) {
    Tensor *operand = operand_of(self, tensor, i);
    give_buffer(self, operand, operand->shape);
    if (operand->buffer)
      ls_list_push(self->arena, &reads, operand->buffer);
  }
  ls_assembly_add_call(self->assembly, tensor->node->name, tensor->node->type, reads,
                       LS_LIST_OF(LsBuffers, tensor->buffer));
}

static void add_operator(Reader *self, Tensor *tensor) {
  LsArena *arena = self->arena;
  LsBlock block = {.name = tensor->node->name};
  block.annotations = ls_annotations_with(arena, block.annotations, LS_OPERATOR_TYPE_KEY,
                                          ls_string(arena, tensor->node->type));
  LsExprs vars = {0};
  for (int dim = 0; dim < tensor->shape.len; dim++)
    ls_list_push(arena, &vars,
                 ls_assembly_axis(self->assembly, &block.axes, tensor->axes.items[dim],
                                  LS_AXIS_SPATIAL, tensor->shape.items[dim]));
  gboolean is_store = is_type(tensor, "Store");
  give_buffer(self, tensor, is_store ? memory_shape(self, tensor, vars) : tensor->shape);
  const LsExpr *value = compute(self, tensor, vars, &block);
  LsExprs element = is_store ? element_of(self, tensor, vars, tensor->buffer->shape) : vars;
  if (value)
    ls_assembly_add_nest(self->assembly, block, ls_store(arena, tensor->buffer, element, value));
  else
    add_opaque(self, tensor);
}

static void read_scalar(Reader *self, Tensor *tensor) {
  const char *text = ir_attr(self, tensor, "value");
  char *end = NULL;
  double value = text ? g_ascii_strtod(text, &end) : 0;
  if (!text || end == text)
    ls_assembly_fail(self->assembly, "`%s` has no number for its value", tensor->node->name);
  tensor->scalar = ls_cast(self->arena, tensor->type, ls_float(self->arena, LS_FLOAT64, value));
}

static void read_node(Reader *self, Tensor *tensor) {
  LsAssembly *assembly = self->assembly;
  ls_py_check_stack(assembly->py);
  if (tensor->is_done)
    return;
  if (tensor->is_started)
    ls_assembly_fail(assembly, "`%s` depends on itself", tensor->node->name);
  tensor->is_started = TRUE;
  LS_EACH (operand, tensor->operands)
    read_node(self, &self->tensors[operand]);
  assembly->here = tensor->node->span.source ? tensor->node->span : assembly->here;
  describe(self, tensor);
  gboolean is_memory = is_type(tensor, "Output") || is_type(tensor, "Workspace");
  if (is_type(tensor, "missing") || (is_memory && tensor->operands.len != 1))
    ls_assembly_fail(assembly, "`%s` is not written by exactly one node of the graph",
                     tensor->node->name);
  if (is_type(tensor, "Scalar"))
    read_scalar(self, tensor);
  else if (is_memory && is_type(operand_of(self, tensor, 0), "Store"))
    tensor->buffer = operand_of(self, tensor, 0)->buffer;
  else if (tensor->node->role != LS_OP_INPUT)
    add_operator(self, tensor);
  tensor->is_done = TRUE;
}

/* The buffers of the nodes that have @role, by their `index`. */
static LsBuffers ports_of(const Reader *self, const LsOpGraph *graph, LsOpRole role) {
  LsBuffers buffers = {0};
  LsIntegers indices = {0};
  for (int i = 0; i < graph->nodes.len; i++) {
    const Tensor *tensor = &self->tensors[i];
    if (tensor->node->role != role || !tensor->buffer)
      continue;
    const char *text = ir_attr(self, tensor, "index");
    gint64 index = text ? g_ascii_strtoll(text, NULL, 10) : G_MAXINT64;
    int position = indices.len;
    while (position > 0 && indices.items[position - 1] > index)
      position--;
    ls_list_insert(self->arena, &indices, position, index);
    ls_list_insert(self->arena, &buffers, position, tensor->buffer);
  }
  return buffers;
}

gboolean ls_graph_has_axes(const LsOpGraph *graph) {
  LS_EACH (attr, graph->attrs)
    if (g_str_has_prefix(attr.key, "axis "))
      return TRUE;
  return FALSE;
}

const LsFunc *ls_assemble_ascgraph(LsAssembly *assembly, const LsOpGraph *graph) {
  LsArena *arena = assembly->arena;
  LS_EACH (attr, graph->attrs)
    if (g_str_has_prefix(attr.key, "axis ") &&
        (g_str_has_prefix(attr.value, "TILE_") || g_str_has_prefix(attr.value, "BLOCK_")))
      ls_assembly_fail(assembly, "`%s` is tiled already, along its %s", graph->name, attr.key);
  Reader self = {assembly, arena, .tensors = ls_new_array(arena, Tensor, graph->nodes.len + 1)};
  for (int i = 0; i < graph->nodes.len; i++)
    self.tensors[i].node = &graph->nodes.items[i];
  LS_EACH (edge, graph->edges) {
    if (edge.kind != LS_OP_EDGE_DATA)
      continue;
    ls_list_push(arena, &self.tensors[edge.to].operands, edge.from);
    self.tensors[edge.from].is_read = TRUE;
    if (is_type(&self.tensors[edge.from], "Store") && is_type(&self.tensors[edge.to], "Output"))
      self.tensors[edge.from].port = graph->nodes.items[edge.to].name;
  }
  for (int i = 0; i < graph->nodes.len; i++)
    read_node(&self, &self.tensors[i]);

  assembly->inputs = ports_of(&self, graph, LS_OP_INPUT);
  assembly->outputs = ports_of(&self, graph, LS_OP_OUTPUT);
  gboolean names_outputs = assembly->outputs.len > 0;
  for (int i = 0; !names_outputs && i < graph->nodes.len; i++)
    if (!self.tensors[i].is_read && self.tensors[i].buffer)
      ls_list_push(arena, &assembly->outputs, self.tensors[i].buffer);
  return ls_assembly_finish(assembly, "main");
}
