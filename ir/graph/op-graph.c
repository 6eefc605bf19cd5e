#include "ir/graph/op-graph.h"

LsOpGraph *ls_op_graph_new(LsArena *arena, const char *name) {
  LsOpGraph *graph = ls_new(arena, LsOpGraph);
  *graph = (LsOpGraph){.arena = arena, .name = name};
  return graph;
}

int ls_op_graph_add_node(LsOpGraph *graph, LsOpNode node) {
  g_assert(node.group >= 0 && node.group <= graph->groups.len);
  node.id = node.id ? node.id : ls_id_new();
  node.attrs = ls_list_copy(graph->arena, node.attrs);
  node.results = ls_list_copy(graph->arena, node.results);
  ls_list_push(graph->arena, &graph->nodes, node);
  return graph->nodes.len - 1;
}

int ls_op_graph_add_group(LsOpGraph *graph, LsOpGroup group) {
  g_assert(group.parent >= 0 && group.parent <= graph->groups.len);
  group.id = group.id ? group.id : ls_id_new();
  ls_list_push(graph->arena, &graph->groups, group);
  return graph->groups.len;
}

void ls_op_graph_add_edge(LsOpGraph *graph, LsOpEdge edge) {
  g_assert(MIN(edge.from, edge.to) >= 0 && MAX(edge.from, edge.to) < graph->nodes.len);
  ls_list_push(graph->arena, &graph->edges, edge);
}

const char *ls_op_edge_kind_name(LsOpEdgeKind kind) {
  static const char *const names[] = {
      [LS_OP_EDGE_DATA] = "data",
      [LS_OP_EDGE_CONTROL] = "after",
      [LS_OP_EDGE_WORKSPACE] = "gets",
      [LS_OP_EDGE_INTENDED] = "meant",
  };
  return names[kind];
}

typedef LS_LIST(const LsOpEdge *) Edges;

typedef struct {
  LsArena *arena;
  const LsOpGraph *graph;
  Edges *inputs;       /* for each node */
  LsIntegers *members; /* for each group, and for none: its nodes */
  LsIntegers *children;
  GString *text;
  LsOpPlaces *places;
} Lister;

static void list_node(const Lister *self, int position, int depth) {
  const LsOpNode *node = &self->graph->nodes.items[position];
  LsStrings operands = {0};
  LS_EACH (edge, self->inputs[position]) {
    const char *name = self->graph->nodes.items[edge->from].name;
    if (edge->kind == LS_OP_EDGE_DATA)
      ls_list_push(self->arena, &operands,
                   edge->result ? ls_format(self->arena, "%s.%d", name, edge->result) : name);
  }
  LS_EACH (attr, node->attrs)
    ls_list_push(self->arena, &operands, ls_format(self->arena, "%s=%s", attr.key, attr.value));
  g_string_append_printf(self->text, "%*s%s = %s(%s)%s%s\n", 2 * depth, "", node->name, node->type,
                         ls_strings_join(self->arena, operands, ", "),
                         node->results.len > 0 ? " -> " : "",
                         ls_strings_join(self->arena, node->results, ", "));

  LS_EACH (edge, self->inputs[position]) {
    if (edge->kind == LS_OP_EDGE_DATA)
      continue;
    g_string_append_printf(self->text, "%*s%s %s", 2 * depth + 4, "",
                           ls_op_edge_kind_name(edge->kind),
                           self->graph->nodes.items[edge->from].name);
    if (edge->label)
      g_string_append_printf(self->text, ", %s", edge->label);
    if (edge->fault)
      g_string_append_printf(self->text, "  # %s", edge->fault);
    g_string_append_c(self->text, '\n');
  }
}

static void list_group(const Lister *self, int group, int depth) {
  LS_EACH (position, self->members[group]) {
    gsize start = self->text->len;
    list_node(self, position, depth);
    ls_list_push(self->arena, self->places, (LsOpPlace){position, start, self->text->len});
  }
  LS_EACH (child, self->children[group]) {
    g_string_append_printf(self->text, "%*s%s:\n", 2 * depth, "",
                           self->graph->groups.items[child - 1].name);
    list_group(self, child, depth + 1);
  }
}

const char *ls_op_graph_listing_with_places(LsArena *arena, const LsOpGraph *graph,
                                            LsOpPlaces *places) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  g_autoptr(GString) text = g_string_new(NULL);
  Lister self = {.arena = scratch,
                 .graph = graph,
                 .inputs = ls_new_array(scratch, Edges, graph->nodes.len + 1),
                 .members = ls_new_array(scratch, LsIntegers, graph->groups.len + 1),
                 .children = ls_new_array(scratch, LsIntegers, graph->groups.len + 1),
                 .text = text,
                 .places = ls_new(scratch, LsOpPlaces)};
  for (int i = 0; i < graph->edges.len; i++)
    ls_list_push(scratch, &self.inputs[graph->edges.items[i].to], &graph->edges.items[i]);
  for (int i = 0; i < graph->nodes.len; i++)
    ls_list_push(scratch, &self.members[graph->nodes.items[i].group], i);
  for (int i = 0; i < graph->groups.len; i++)
    ls_list_push(scratch, &self.children[graph->groups.items[i].parent], i + 1);

  LS_EACH (attr, graph->attrs)
    g_string_append_printf(text, "# %s: %s\n", attr.key, attr.value);
  list_group(&self, LS_NO_OP_GROUP, 0);
  if (places)
    *places = ls_list_copy(arena, *self.places);
  return ls_strdup(arena, text->str);
}

const char *ls_op_graph_listing(LsArena *arena, const LsOpGraph *graph) {
  return ls_op_graph_listing_with_places(arena, graph, NULL);
}
