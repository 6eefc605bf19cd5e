#include "ir/compile/stage-graph.h"

#include "ir/text/print.h"

typedef struct {
  LsArena *arena;
  LsOpGraph *graph;
  GHashTable *sources;   /* a buffer -> one more than the position of the node that has it last */
  LsDecisions *incoming; /* for each operator, those in which it comes second */
} Builder;

/* A horizontal pair has no edge of its own, so it goes on the one that brings the shared buffer. */
static const char *label_of(const Builder *self, const LsOperator *op, const LsBuffer *buffer) {
  LsArena *arena = self->arena;
  LsStrings lines = {0};
  LS_EACH (decision, self->incoming[op->index]) {
    if (decision.shared ? decision.shared != buffer : !ls_list_has(decision.first->writes, buffer))
      continue;
    const char *partner =
        decision.shared ? ls_format(arena, " with `%s`", decision.first->name) : "";
    ls_list_push(arena, &lines,
                 ls_format(arena, "%s%s: %s", ls_pair_outcome_name(decision.outcome), partner,
                           decision.reason));
  }
  return lines.len > 0 ? ls_strings_join(arena, lines, " • ") : NULL;
}

static int add_port(Builder *self, const LsBuffer *buffer, LsOpRole role) {
  LsOpNode node = {.id = buffer->id, .role = role, .name = buffer->name};
  node.type = role == LS_OP_INPUT ? "input" : "output";
  node.results = LS_LIST_OF(LsStrings, ls_print_buffer_type(self->arena, buffer));
  return ls_op_graph_add_node(self->graph, node);
}

static int source_of(const Builder *self, const LsBuffer *buffer) {
  return GPOINTER_TO_INT(g_hash_table_lookup(self->sources, buffer)) - 1;
}

static void add_operator(Builder *self, const LsOperator *op, const LsKernel *kernel, int group) {
  LsArena *arena = self->arena;
  LsOpNode node = {op->id,         op->block ? LS_OP_COMPUTE : LS_OP_OPAQUE,
                   op->name,       op->type,
                   .group = group, .span = op->block ? op->block->span : op->nest->span};
  ls_list_push(arena, &node.attrs, (LsOpAttr){"kind", ls_operator_kind_name(op->kind)});
  if (kernel && group == LS_NO_OP_GROUP)
    ls_list_push(arena, &node.attrs,
                 (LsOpAttr){"kernel", kernel->is_lifted ? "lifted" : "its own"});
  LS_EACH (buffer, op->writes)
    ls_list_push(arena, &node.results, ls_print_buffer_type(arena, buffer));
  LS_EACH (buffer, op->reads)
    if (source_of(self, buffer) < 0 && !ls_list_has(op->writes, buffer))
      g_hash_table_insert(self->sources, (void *)buffer,
                          GINT_TO_POINTER(add_port(self, buffer, LS_OP_INPUT) + 1));
  int position = ls_op_graph_add_node(self->graph, node);
  LS_EACH (buffer, op->reads)
    if (source_of(self, buffer) >= 0)
      ls_op_graph_add_edge(self->graph, (LsOpEdge){source_of(self, buffer), position,
                                                   .label = label_of(self, op, buffer)});
  LS_EACH (buffer, op->writes)
    g_hash_table_insert(self->sources, (void *)buffer, GINT_TO_POINTER(position + 1));
}

static const char *title_of(LsArena *arena, const LsKernel *kernel) {
  if (kernel->tiles.len == 0)
    return kernel->name;
  return ls_format(arena, "%s: %s", kernel->name,
                   ls_choice_text(arena, kernel->problem, &kernel->chosen.choice));
}

const LsOpGraph *ls_stage_graph(LsArena *arena, const LsFunc *func, LsOperators operators,
                                LsKernels kernels, LsDecisions decisions) {
  g_autoptr(GHashTable) sources = g_hash_table_new(NULL, NULL);
  Builder self = {arena, ls_op_graph_new(arena, func->name), sources,
                  ls_new_array(arena, LsDecisions, operators.len + 1)};
  LS_EACH (decision, decisions)
    ls_list_push(arena, &self.incoming[decision.second->index], decision);
  g_autofree const LsKernel **homes = g_new0(const LsKernel *, operators.len + 1);
  g_autofree int *groups = g_new0(int, operators.len + 1);
  LS_EACH (kernel, kernels) {
    int group =
        kernel->block
            ? ls_op_graph_add_group(self.graph, (LsOpGroup){kernel->block, title_of(arena, kernel)})
            : LS_NO_OP_GROUP;
    LS_EACH (op, kernel->operators) {
      homes[op->index] = kernel;
      groups[op->index] = group;
    }
  }
  LS_EACH (op, operators)
    add_operator(&self, op, homes[op->index], groups[op->index]);
  LS_EACH (param, func->params) {
    int source = param.buffer ? source_of(&self, param.buffer) : -1;
    if (source >= 0 && self.graph->nodes.items[source].role != LS_OP_INPUT)
      ls_op_graph_add_edge(self.graph,
                           (LsOpEdge){source, add_port(&self, param.buffer, LS_OP_OUTPUT)});
  }
  return self.graph;
}
