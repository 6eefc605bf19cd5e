#include "ir/load/relax.h"

#include "ir/load/script/script.h"

#include <string.h>

struct LsRelaxReader {
  LsOpGraph *graph;
  LsStrings scripts; /* the text of each function */

  /* Of the function that is being read. */
  LsPy *py;
  const LsSource *source;
  int group;
  const char *prefix; /* keeps the names of later functions apart from the first one's */
  LsPyDict bound;     /* the position of the node that each name stands for */
};
typedef LsRelaxReader Reader;

static const char *text_of(const Reader *self, const LsPyNode *node) {
  return ls_span_text(self->graph->arena, (LsSpan){self->source, node->start, node->end});
}

static const char *without_module(const char *dotted) {
  return strchr(dotted, '.') ? strchr(dotted, '.') + 1 : dotted;
}

/* `R.Tensor((4, 8), dtype="float32")` is "float32[4, 8]"; any other type stays as it is written. */
static const char *describe(const Reader *self, const LsPyNode *type) {
  LsArena *arena = self->graph->arena;
  if (type->kind != LS_PY_NODE_CALL || type->n_children < 3 ||
      type->child[1]->kind != LS_PY_NODE_TUPLE ||
      !g_str_has_suffix(text_of(self, type->child[0]), "Tensor"))
    return text_of(self, type);
  const LsPyNode *dtype = type->child[2];
  dtype = dtype->kind == LS_PY_NODE_KEYWORD ? dtype->child[0] : dtype;
  if (dtype->kind != LS_PY_NODE_CONSTANT || dtype->constant.type != &ls_py_str_type)
    return text_of(self, type);
  LsStrings extents = {0};
  LS_EACH (extent, ls_py_children(type->child[1], 0))
    ls_list_push(arena, &extents, text_of(self, extent));
  return ls_format(arena, "%s[%s]", dtype->constant.str->text,
                   ls_strings_join(arena, extents, ", "));
}

static int add_node(Reader *self, LsOpNode node, const LsPyNode *origin) {
  node.name = ls_format(self->graph->arena, "%s%s", self->prefix, node.name);
  node.group = self->group;
  node.span = (LsSpan){self->source, origin->start, origin->end};
  return ls_op_graph_add_node(self->graph, node);
}

static void link_operands(Reader *self, const LsPyNode *node, int reader) {
  ls_py_check_stack(self->py);
  if (node->kind == LS_PY_NODE_NAME) {
    LsPyValue source = ls_py_dict_get_name(&self->bound, node->name);
    if (source.type)
      ls_op_graph_add_edge(self->graph, (LsOpEdge){(int)source.integer, reader});
  }
  LS_EACH (child, ls_py_children(node, 0))
    if (child)
      link_operands(self, child, reader);
}

/* The function in `cls.name` or `Module.name`, or NULL. */
static const char *function_named(const Reader *self, const LsPyNode *node) {
  if (node->kind != LS_PY_NODE_ATTRIBUTE)
    return NULL;
  const char *owner = text_of(self, node->child[0]);
  gboolean is_module = g_str_equal(owner, "cls") || g_str_equal(owner, "Module");
  return is_module ? ls_py_lasting(self->py, node->name) : NULL;
}

static gboolean reads_node(const Reader *self, const LsPyNode *node) {
  ls_py_check_stack(self->py);
  if (node->kind == LS_PY_NODE_NAME)
    return ls_py_dict_get_name(&self->bound, node->name).type != NULL;
  LS_EACH (child, ls_py_children(node, 0))
    if (child && reads_node(self, child))
      return TRUE;
  return FALSE;
}

/* What @value holds besides other nodes. Edges stand for those, so renaming one changes no text. */
static void add_constants(Reader *self, const LsPyNode *value, const char *key, LsOpNode *node) {
  if (!reads_node(self, value)) {
    ls_list_push(self->graph->arena, &node->attrs, (LsOpAttr){key, text_of(self, value)});
    return;
  }
  LS_EACH (child, ls_py_children(value, 0))
    if (child)
      add_constants(self, child, key, node);
}

static void describe_call(Reader *self, const LsPyNode *call, LsOpNode *node) {
  LsArena *arena = self->graph->arena;
  node->kernel = function_named(self, call->child[0]);
  gboolean is_indirect = node->kernel || reads_node(self, call->child[0]);
  node->type = is_indirect ? "call" : without_module(text_of(self, call->child[0]));
  if (!node->kernel && call->n_children > 1)
    node->kernel = function_named(self, call->child[1]);
  if (node->kernel)
    ls_list_push(arena, &node->attrs, (LsOpAttr){"kernel", node->kernel});
  LS_EACH (argument, ls_py_children(call, 1)) {
    if (argument->kind != LS_PY_NODE_KEYWORD || !argument->name) {
      if (!function_named(self, argument))
        add_constants(self, argument, "with", node);
      continue;
    }
    const char *key = ls_py_lasting(self->py, argument->name);
    if (!g_str_equal(key, "out_sinfo") && !g_str_equal(key, "out_ty"))
      add_constants(self, argument->child[0], key, node);
    else if (node->results.len == 0)
      ls_list_push(arena, &node->results, describe(self, argument->child[0]));
  }
}

/* @target and @type may be NULL. */
static void read_binding(Reader *self, const LsPyNode *value, const LsPyNode *target,
                         const LsPyNode *type) {
  LsArena *arena = self->graph->arena;
  const char *text = text_of(self, value);
  if (g_str_has_prefix(text, "R.func_attr(") || g_str_equal(text, "R.dataflow()")) {
    ls_list_push(arena, &self->graph->attrs,
                 (LsOpAttr){ls_list_last(self->graph->groups).name, text});
    return;
  }
  if (g_str_equal(text, "Module") || g_str_has_prefix(text, "T.") ||
      g_str_has_prefix(text, "R.output("))
    return;
  LsOpNode node = {.type = "value"};
  if (type)
    ls_list_push(arena, &node.results, describe(self, type));
  if (value->kind == LS_PY_NODE_CALL)
    describe_call(self, value, &node);
  else
    add_constants(self, value, value->kind == LS_PY_NODE_SUBSCRIPT ? "index" : "is", &node);
  if (value->kind == LS_PY_NODE_TUPLE || value->kind == LS_PY_NODE_SUBSCRIPT)
    node.type = value->kind == LS_PY_NODE_TUPLE ? "tuple" : "item";

  /* Once memory is planned, a kernel is called for its effect on its last argument. */
  const LsPyNode *written = node.kernel && !target ? value->child[value->n_children - 1] : target;
  node.name = target ? text_of(self, target)
                     : ls_format(arena, "%s→%s", node.kernel ? node.kernel : node.type,
                                 written ? text_of(self, written) : "");
  int position = add_node(self, node, value);
  link_operands(self, value, position);
  if (written && written->kind == LS_PY_NODE_NAME)
    ls_py_dict_set_name(self->py, &self->bound, written->name, ls_py_int(position));
}

static void read_statement(Reader *self, const LsPyNode *node) {
  if (!node)
    return;
  ls_py_check_stack(self->py);
  if (node->kind == LS_PY_NODE_SUITE) {
    LS_EACH (statement, ls_py_children(node, 0))
      read_statement(self, statement);
  } else if (node->kind == LS_PY_NODE_WITH) {
    read_binding(self, node->child[0], NULL, NULL);
    read_statement(self, node->child[1]);
  } else if (node->kind == LS_PY_NODE_IF) {
    read_statement(self, node->child[1]);
    read_statement(self, node->n_children > 2 ? node->child[2] : NULL);
  } else if (node->kind == LS_PY_NODE_ASSIGN) {
    read_binding(self, node->child[0], node->child[1], NULL);
  } else if (node->kind == LS_PY_NODE_ANNOTATED && node->child[0]) {
    read_binding(self, node->child[0], node->child[1], node->child[2]);
  } else if (node->kind == LS_PY_NODE_CALL) {
    read_binding(self, node, NULL, NULL);
  } else if (node->kind == LS_PY_NODE_RETURN) {
    LsOpNode output = {.role = LS_OP_OUTPUT, .name = "result", .type = "return"};
    link_operands(self, node, add_node(self, output, node));
  } else if (node->kind == LS_PY_NODE_DEF) {
    LsOpNode inner = {
        .role = LS_OP_OPAQUE, .name = ls_py_lasting(self->py, node->name), .type = "function"};
    ls_py_dict_set_name(self->py, &self->bound, node->name, ls_py_int(add_node(self, inner, node)));
  }
}

static void read_function(Reader *self, const LsPyNode *def) {
  LsArena *arena = self->graph->arena;
  const char *name = ls_py_lasting(self->py, def->name);
  self->prefix = self->graph->groups.len ? ls_format(arena, "%s.", name) : "";
  self->group = ls_op_graph_add_group(
      self->graph, (LsOpGroup){.name = name, .span = {self->source, def->start, def->end}});
  self->bound = (LsPyDict){0};
  LS_EACH (param, ls_py_children(def->child[0], 0)) {
    LsOpNode input = {
        .role = LS_OP_INPUT, .name = ls_py_lasting(self->py, param->name), .type = "input"};
    if (param->n_children > 0 && param->child[0])
      ls_list_push(arena, &input.results, describe(self, param->child[0]));
    ls_py_dict_set_name(self->py, &self->bound, param->name,
                        ls_py_int(add_node(self, input, param)));
  }
  read_statement(self, def->child[1]);
}

/* Where the last statement under @node ends; a compound statement's own span is its header. */
static guint32 end_of(const LsPyNode *node) {
  guint32 end = node->kind == LS_PY_NODE_SUITE ? 0 : node->end;
  LS_EACH (child, ls_py_children(node->kind >= LS_PY_NODE_SUITE ? node : NULL, 0))
    if (child) {
      guint32 own = end_of(child);
      end = MAX(end, own);
    }
  return end;
}

/* From its decorator on, and indented as a member of a module. */
static const char *script_of(const Reader *self, const LsPyNode *def) {
  guint32 start = def->child[2]->child[0]->start;
  LsPosition at = ls_span_position((LsSpan){self->source, start, start});
  LsSpan text = {self->source, ls_source_line(self->source, at.line).start, end_of(def)};
  const char *script = ls_span_text(self->graph->arena, text);
  if (*script != '@')
    return script;
  g_autoptr(GString) indented = g_string_new(script);
  g_string_replace(indented, "\n", "\n    ", 0);
  return ls_format(self->graph->arena, "    %s", indented->str);
}

LsRelaxReader *ls_relax_reader_new(LsArena *arena) {
  return ls_arena_copy(arena, &(Reader){ls_op_graph_new(arena, "module")}, sizeof(Reader));
}

void ls_relax_read(LsRelaxReader *self, LsPy *py, const LsSource *source, const LsPyNode *suite) {
  self->py = py;
  self->source = source;
  LS_EACH (node, ls_py_children(suite, 0)) {
    if (node->kind == LS_PY_NODE_CLASS)
      ls_relax_read(self, py, source, node->child[1]);
    if (node->kind != LS_PY_NODE_DEF || node->n_children < 3)
      continue;
    LS_EACH (decorator, ls_py_children(node->child[2], 0)) {
      if (g_str_has_prefix(text_of(self, decorator), "R.function")) {
        read_function(self, node);
        ls_list_push(self->graph->arena, &self->scripts, script_of(self, node));
      }
    }
  }
}

LsSnapshot ls_relax_snapshot(const LsRelaxReader *self, const LsModule *kernels) {
  LsArena *arena = self->graph->arena;
  if (self->graph->nodes.len == 0)
    return (LsSnapshot){.kind = LS_SNAPSHOT_LOOPS, .module = kernels};
  return (LsSnapshot){.kind = LS_SNAPSHOT_GRAPH,
                      .module = kernels && kernels->funcs.len > 0 ? kernels : NULL,
                      .graph = self->graph,
                      .text = ls_op_graph_listing(arena, self->graph),
                      .relax = ls_strings_join(arena, self->scripts, "\n\n")};
}

static void read_script(LsPy *py, void *data) {
  Reader *self = data;
  ls_relax_read(self, py, self->source, ls_py_parse(py, self->source));
}

gboolean ls_has_relax(const LsSource *source) {
  return strstr(source->text, "@R.function") != NULL;
}

void ls_load_relax(LsTimeline *timeline, const LsSource *source, const LsLoadOptions *options) {
  ls_load_script(timeline, source, options);
  /* A script that schedules the module's kernels is about those. */
  if (timeline->steps.len != 1 || timeline->steps.items[0]->program || options->trace_path)
    return;
  g_autoptr(LsPy) py = ls_py_new(timeline->arena, options->cancellable);
  Reader *reader = ls_relax_reader_new(timeline->arena);
  reader->source = source;
  LsSnapshot *snapshot = &timeline->steps.items[0]->snapshot;
  if (!ls_py_try(py, read_script, reader) && reader->graph->nodes.len > 0)
    *snapshot = ls_relax_snapshot(reader, snapshot->module);
}
