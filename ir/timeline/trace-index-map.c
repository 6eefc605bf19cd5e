/* Index maps as traces in JSON hold them: a table of TVM's objects, which name each other by their
 * positions in it. Up to TVM 0.21 a node is `{"type_key", "attrs"}` and every value is a string;
 * from 0.22 it is `{"type", "data"}`. */
#include "ir/core/fold.h"
#include "ir/timeline/trace.h"

#include <string.h>

enum {
  MAX_NODES_VISITED = 1000
};

typedef struct {
  LsArena *arena;
  LS_LIST(const cJSON *) nodes;
  const LsExpr **vars; /* by node */
  int n_visited;
} Graph;

static const cJSON *member(const cJSON *object, const char *old_key, const char *new_key) {
  const cJSON *found = cJSON_GetObjectItemCaseSensitive(object, old_key);
  return found ? found : cJSON_GetObjectItemCaseSensitive(object, new_key);
}

static gint64 integer_of(const cJSON *json) {
  if (cJSON_IsString(json))
    return g_ascii_strtoll(json->valuestring, NULL, 10);
  return cJSON_IsNumber(json) ? json->valueint : -1;
}

static const cJSON *node_at(const Graph *graph, const cJSON *reference) {
  gint64 index = integer_of(reference);
  return index >= 0 && index < graph->nodes.len ? graph->nodes.items[index] : NULL;
}

static const cJSON *field(const cJSON *node, const char *name) {
  return cJSON_GetObjectItemCaseSensitive(member(node, "attrs", "data"), name);
}

/* "Add" for "tir.Add". */
static const char *kind_of(const cJSON *node) {
  const char *key = cJSON_GetStringValue(member(node, "type_key", "type"));
  return !key ? "" : strchr(key, '.') ? strrchr(key, '.') + 1 : key;
}

static LsType type_of(const Graph *graph, const cJSON *node) {
  const cJSON *holder = field(node, "ty") ? node_at(graph, field(node, "ty")) : node;
  const char *name = cJSON_GetStringValue(field(holder, "dtype"));
  LsType type;
  return name && ls_type_parse(name, &type) && type.lanes == 1 && type.kind != LS_TYPE_VOID &&
                 type.kind != LS_TYPE_HANDLE
             ? type
             : LS_INT32;
}

static const LsExpr *read_var(Graph *graph, const cJSON *reference) {
  const cJSON *node = node_at(graph, reference);
  const LsExpr **var = &graph->vars[integer_of(reference)];
  const cJSON *name_node =
      node_at(graph, member(member(node, "attrs", "data"), "name", "name_hint"));
  const char *name = cJSON_GetStringValue(member(name_node, "repr_str", "data"));
  if (!*var)
    *var = ls_var(graph->arena,
                  name && g_utf8_validate(name, -1, NULL) ? ls_strdup(graph->arena, name) : "i",
                  type_of(graph, node));
  return *var;
}

static const LsExpr *read_expr(Graph *graph, const cJSON *reference) {
  static const char *const operators[] = {"Add",      "Sub",      "Mul", "Div", "Mod",
                                          "FloorDiv", "FloorMod", "Min", "Max"};
  const cJSON *node = node_at(graph, reference);
  const char *kind = kind_of(node);
  const cJSON *value = field(node, "value");
  if (!node || graph->n_visited++ > MAX_NODES_VISITED)
    return NULL;
  if (g_str_equal(kind, "Var") || g_str_equal(kind, "SizeVar"))
    return read_var(graph, reference);
  if (g_str_equal(kind, "IntImm") && value)
    return ls_number(graph->arena, type_of(graph, node), integer_of(value));
  if (g_str_equal(kind, "FloatImm") && value && ls_type_is_float(type_of(graph, node)))
    return ls_float(graph->arena, type_of(graph, node),
                    cJSON_IsString(value) ? g_ascii_strtod(value->valuestring, NULL)
                                          : value->valuedouble);
  const LsExpr *a = read_expr(graph, g_str_equal(kind, "Cast") ? value : field(node, "a"));
  if (a && g_str_equal(kind, "Cast"))
    return ls_cast(graph->arena, type_of(graph, node), a);
  const LsExpr *b = a ? read_expr(graph, field(node, "b")) : NULL;
  for (gsize i = 0; b && i < G_N_ELEMENTS(operators); i++)
    if (g_str_equal(kind, operators[i]))
      return ls_binary(graph->arena, LS_EXPR_ADD + i, a, b);
  return NULL;
}

static gboolean read_exprs(Graph *graph, const cJSON *reference, LsExprs *exprs) {
  const cJSON *items = cJSON_GetObjectItemCaseSensitive(node_at(graph, reference), "data");
  const cJSON *item;
  cJSON_ArrayForEach (item, items) {
    const LsExpr *e = read_expr(graph, item);
    if (!e)
      return FALSE;
    ls_list_push(graph->arena, exprs, e);
  }
  return exprs->len > 0;
}

const LsIndexMap *ls_index_map_from_json(LsArena *arena, const char *text) {
  cJSON *json = cJSON_Parse(text);
  Graph graph = {.arena = arena};
  const cJSON *nodes = cJSON_GetObjectItemCaseSensitive(json, "nodes");
  const cJSON *node;
  cJSON_ArrayForEach (node, nodes)
    ls_list_push(arena, &graph.nodes, node);
  graph.vars = ls_new_array(arena, const LsExpr *, graph.nodes.len);
  const cJSON *root = node_at(&graph, member(json, "root", "root_index"));
  LsIndexMap map = {0};
  gboolean is_read = read_exprs(&graph, field(root, "initial_indices"), &map.vars) &&
                     read_exprs(&graph, field(root, "final_indices"), &map.results);
  LS_EACH (var, map.vars)
    is_read &= var->kind == LS_EXPR_VAR;
  cJSON_Delete(json);
  return is_read ? ls_arena_copy(arena, &map, sizeof map) : NULL;
}
