#include "ir/load/autofuse/builder.h"

#include <string.h>

typedef struct {
  int reader;
  const char *name;
  int result;
} Reference;

struct LsGraphBuilder {
  LsOpGraph *graph;
  GHashTable *positions; /* by group and name; one more than the node's position */
  LS_LIST(Reference) references;
};

LsGraphBuilder *ls_graph_builder_new(LsOpGraph *graph) {
  LsGraphBuilder *builder = ls_new(graph->arena, LsGraphBuilder);
  builder->graph = graph;
  builder->positions = ls_arena_table(graph->arena, g_str_hash, g_str_equal);
  return builder;
}

static const char *key_of(LsGraphBuilder *builder, int group, const char *name) {
  return group == LS_NO_OP_GROUP ? name : ls_format(builder->graph->arena, "%d\n%s", group, name);
}

static LsOpRole role_of(const char *type) {
  static const struct {
    const char *type;
    LsOpRole role;
  } roles[] = {
      {"Data", LS_OP_INPUT},        {"RefData", LS_OP_INPUT},     {"Output", LS_OP_OUTPUT},
      {"NetOutput", LS_OP_OUTPUT},  {"Scalar", LS_OP_CONSTANT},   {"Const", LS_OP_CONSTANT},
      {"Constant", LS_OP_CONSTANT}, {"AscBackend", LS_OP_OPAQUE}, {"FusedAscBackend", LS_OP_OPAQUE},
      {"missing", LS_OP_OPAQUE},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(roles); i++)
    if (g_str_equal(type, roles[i].type))
      return roles[i].role;
  return LS_OP_COMPUTE;
}

LsOpNode *ls_graph_builder_add(LsGraphBuilder *builder, LsOpNode node) {
  node.role = role_of(node.type);
  int position = ls_op_graph_add_node(builder->graph, node);
  g_hash_table_insert(builder->positions, (void *)key_of(builder, node.group, node.name),
                      GINT_TO_POINTER(position + 1));
  return &builder->graph->nodes.items[position];
}

void ls_graph_builder_link(LsGraphBuilder *builder, const char *name, int result) {
  ls_list_push(builder->graph->arena, &builder->references,
               (Reference){builder->graph->nodes.len - 1, name, result});
}

const LsOpGraph *ls_graph_builder_finish(LsGraphBuilder *builder, LsDiags *diags) {
  LsOpGraph *graph = builder->graph;
  LS_EACH (reference, builder->references) {
    LsOpNode reader = graph->nodes.items[reference.reader];
    const char *key = key_of(builder, reader.group, reference.name);
    if (!g_hash_table_contains(builder->positions, key)) {
      LsDiag *warning =
          ls_diag_new(graph->arena, "input/truncated", reader.span,
                      "`%s` reads `%s`, which is not in the file", reader.name, reference.name);
      warning->severity = LS_SEVERITY_WARNING;
      ls_list_push(graph->arena, diags, warning);
      ls_graph_builder_add(
          builder, (LsOpNode){.name = reference.name, .type = "missing", .group = reader.group});
    }
    LsOpEdge edge = {GPOINTER_TO_INT(g_hash_table_lookup(builder->positions, key)) - 1,
                     reference.reader, reference.result < 0 ? LS_OP_EDGE_CONTROL : LS_OP_EDGE_DATA,
                     MAX(reference.result, 0)};
    ls_op_graph_add_edge(graph, edge);
  }
  return graph;
}

const char *ls_cann_type_name(LsArena *arena, const char *name) {
  static const char *const spellings[][2] = {
      {"float", "float32"}, {"double", "float64"}, {"bf16", "bfloat16"}, {"i1", "bool"}};
  g_autofree char *lower = g_ascii_strdown(name + (g_str_has_prefix(name, "DT_") ? 3 : 0), -1);
  if (g_str_has_suffix(lower, "_t"))
    lower[strlen(lower) - 2] = '\0';
  for (gsize i = 0; i < G_N_ELEMENTS(spellings); i++)
    if (g_str_equal(lower, spellings[i][0]))
      return spellings[i][1];
  if (!*lower || !strchr("fiu", *lower) || !g_ascii_isdigit(lower[1]))
    return ls_strdup(arena, lower);
  const char *family = *lower == 'f' ? "float" : *lower == 'i' ? "int" : "uint";
  return ls_format(arena, "%s%s", family, lower + 1);
}
