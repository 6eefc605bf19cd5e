/* The Graph Engine's two dumps: an ONNX-shaped one (`node`, `attribute`) and its own (`op`,
 * `attr`). */
#include "ir/load/autofuse/autofuse.h"
#include "ir/load/autofuse/builder.h"
#include "ir/load/autofuse/prototext.h"

#include <cJSON.h>
#include <string.h>

enum {
  LONGEST_VALUE = 200
};

typedef struct {
  LsArena *arena;
  LsOpGraph *graph;
  LsGraphBuilder *builder;
} Reader;

/* Numbers that every pass renews, and descriptions that the edges and results already give. */
static gboolean is_bookkeeping(const char *key) {
  static const char *const keys[] = {"id",
                                     "stream_id",
                                     "input_name",
                                     "src_name",
                                     "src_index",
                                     "dst_name",
                                     "dst_index",
                                     "input_i",
                                     "output_i",
                                     "workspace",
                                     "workspace_bytes",
                                     "is_input_const",
                                     "_input_name_key",
                                     "_input_name_value",
                                     NULL};
  return g_strv_contains(keys, key) || g_str_has_prefix(key, "input_desc_") ||
         g_str_has_prefix(key, "output_desc_");
}

static void collect_leaves(LsArena *arena, const LsProtoField *message, LsStrings *leaves) {
  LS_EACH (field, message->fields) {
    gboolean describes = g_str_equal(field.name, "name") || g_str_equal(field.name, "key") ||
                         g_str_has_suffix(field.name, "type");
    if (!field.value)
      collect_leaves(arena, &field, leaves);
    else if (!describes)
      ls_list_push(arena, leaves, field.value);
  }
}

/* An attribute's value on one line. A number that is zero is not written at all. */
static const char *value_text(LsArena *arena, const LsProtoField *attribute) {
  LsStrings leaves = {0};
  collect_leaves(arena, attribute, &leaves);
  const char *type = ls_proto_value(attribute, "type");
  if (leaves.len == 0 && (g_str_equal(type, "INT") || g_str_equal(type, "FLOAT")))
    return "0";
  g_autofree char *text = g_strdelimit(g_strdup(ls_strings_join(arena, leaves, ", ")), "\n", ' ');
  if (g_utf8_strlen(text, -1) <= LONGEST_VALUE)
    return ls_strdup(arena, text);
  /* The hash keeps a change beyond the cut visible in a diff. */
  g_autofree char *start = g_utf8_substring(text, 0, LONGEST_VALUE);
  return ls_format(arena, "%s… #%08x", start, g_str_hash(text));
}

/* Schedule data is protobuf text inside a string, except in `ge_proto`, where @attribute is the
 * message itself. What cannot be parsed gives no fields. */
static LsProtoField nested_message(LsArena *arena, const LsProtoField *attribute) {
  const char *text = ls_proto_value(attribute, "s");
  LsDiag *ignored;
  if (attribute && !*text)
    return *attribute;
  return ls_proto_parse(arena, ls_source_new(arena, "", text, strlen(text)), &ignored);
}

static const LsProtoField *attr_group(LsArena *arena, const LsProtoField *attribute,
                                      const char *group) {
  LsProtoField message = nested_message(arena, attribute);
  LS_EACH (definition, message.fields)
    if (ls_proto_find(&definition, group))
      return ls_proto_find(&definition, group);
  return NULL;
}

static void add_list(LsArena *arena, LsOpNode *node, const char *key, LsStrings values) {
  if (values.len > 0)
    ls_list_push(arena, &node->attrs,
                 (LsOpAttr){key, ls_format(arena, "[%s]", ls_strings_join(arena, values, ", "))});
}

static void add_attribute(LsArena *arena, LsOpNode *node, const char *key,
                          const LsProtoField *attribute) {
  if (g_str_equal(key, "attr_groups")) {
    const LsProtoField *schedule =
        ls_proto_find(attr_group(arena, attribute, "asc_node_attr_group"), "sched");
    add_list(arena, node, "axis", ls_proto_values(arena, schedule, "axis"));
  } else if (!is_bookkeeping(key) && !g_str_equal(key, "ascgraph")) {
    ls_list_push(arena, &node->attrs, (LsOpAttr){key, value_text(arena, attribute)});
  }
}

static const char *tensor_text(LsArena *arena, const char *type, LsStrings shape) {
  return ls_format(arena, "%s[%s]", ls_cann_type_name(arena, *type ? type : "unknown"),
                   ls_strings_join(arena, shape, ", "));
}

static const LsProtoField *find_attribute(const LsProtoField *node, const char *name) {
  for (int i = 0; i < node->fields.len; i++)
    if (g_str_equal(ls_proto_value(&node->fields.items[i], "name"), name))
      return &node->fields.items[i];
  return NULL;
}

static const LsProtoField *port_attribute(LsArena *arena, const LsProtoField *node,
                                          const char *what, int port) {
  return find_attribute(node, ls_format(arena, "output_desc_%s:%d", what, port));
}

/* With 20 outputs or more, each is described by one attribute that holds JSON. */
static void add_json_results(LsArena *arena, LsOpNode *node, const LsProtoField *message) {
  const LsProtoField *port;
  while ((port = find_attribute(message, ls_format(arena, "output_desc_%d", node->results.len)))) {
    cJSON *json = cJSON_Parse(ls_proto_value(port, "s"));
    const char *type = cJSON_GetStringValue(cJSON_GetObjectItem(json, "dtype"));
    const cJSON *extents = cJSON_GetObjectItem(json, "shape"), *extent;
    LsStrings shape = {0};
    cJSON_ArrayForEach (extent, extents)
      ls_list_push(arena, &shape, ls_format(arena, "%.0f", extent->valuedouble));
    ls_list_push(arena, &node->results, tensor_text(arena, type ? type : "", shape));
    cJSON_Delete(json);
  }
}

static void add_onnx_results(LsArena *arena, LsOpNode *node, const LsProtoField *message) {
  const LsProtoField *type;
  for (int port = 0; (type = port_attribute(arena, message, "dtype", port)); port++) {
    const LsProtoField *tensor = attr_group(
        arena, port_attribute(arena, message, "attr_groups", port), "asc_tensor_attr_group");
    LsStrings shape = ls_proto_values(arena, tensor, "repeats");
    if (shape.len == 0)
      shape = ls_proto_values(arena, port_attribute(arena, message, "shape", port), "ints");
    ls_list_push(arena, &node->results, tensor_text(arena, ls_proto_value(type, "s"), shape));
    add_list(arena, node, ls_format(arena, "y%d.strides", port),
             ls_proto_values(arena, tensor, "strides"));
  }
}

/* "producer:port", where the name may hold colons and a port of -1 is a control edge. */
static void link_input(Reader *self, const char *input) {
  const char *colon = strrchr(input, ':');
  gint64 port = colon ? g_ascii_strtoll(colon + 1, NULL, 10) : 0;
  if (*input)
    ls_graph_builder_link(self->builder,
                          colon ? ls_strndup(self->arena, input, colon - input) : input,
                          (int)CLAMP(port, -1, G_MAXINT));
}

static void read_node(Reader *self, const LsProtoField *message, int group) {
  LsArena *arena = self->arena;
  const char *type = ls_proto_value(message, g_str_equal(message->name, "op") ? "type" : "op_type");
  LsOpNode fields = {
      .name = ls_proto_value(message, "name"), .group = group, .span = message->span};
  fields.type = g_str_has_prefix(type, "ge:") ? type + strlen("ge:") : type;
  LsOpNode *node = ls_graph_builder_add(self->builder, fields);
  LS_EACH (field, message->fields) {
    if (g_str_equal(field.name, "input") && field.value)
      link_input(self, field.value);
    else if (g_str_equal(field.name, "attribute"))
      add_attribute(arena, node, ls_proto_value(&field, "name"), &field);
    else if (g_str_equal(field.name, "attr_groups"))
      add_attribute(arena, node, field.name, &field);
    else if (g_str_equal(field.name, "attr"))
      add_attribute(arena, node, ls_proto_value(&field, "key"), &field);
    else if (g_str_equal(field.name, "output_desc"))
      ls_list_push(arena, &node->results,
                   tensor_text(arena, ls_proto_value(&field, "dtype"),
                               ls_proto_values(arena, ls_proto_find(&field, "shape"), "dim")));
  }
  add_onnx_results(arena, node, message);
  add_json_results(arena, node, message);
}

static int add_group(Reader *self, const LsProtoField *message, int parent) {
  LsOpGroup group = {
      .name = ls_proto_value(message, "name"), .parent = parent, .span = message->span};
  return ls_op_graph_add_group(self->graph, group);
}

/* A `ge:AscGraph` node holds its body in a string. That becomes a group of the node's name. */
static void read_fused_body(Reader *self, const LsProtoField *owner, int parent) {
  LsArena *arena = self->arena;
  LsProtoField body = nested_message(arena, find_attribute(owner, "ascgraph"));
  int group = ls_proto_find(&body, "asc_node") ? add_group(self, owner, parent) : LS_NO_OP_GROUP;
  LS_EACH (inner, body.fields) {
    if (!g_str_equal(inner.name, "asc_node"))
      continue;
    const LsProtoField *attr = ls_proto_find(&inner, "attr");
    LsOpNode *node =
        ls_graph_builder_add(self->builder, (LsOpNode){.name = ls_proto_value(attr, "name"),
                                                       .type = ls_proto_value(attr, "type"),
                                                       .group = group,
                                                       .span = owner->span});
    add_list(arena, node, "axis", ls_proto_values(arena, ls_proto_find(attr, "sched"), "axis"));
    LS_EACH (field, inner.fields) {
      if (g_str_equal(field.name, "input_src"))
        link_input(self, ls_format(arena, "%s:%s", ls_proto_value(&field, "src_node_name"),
                                   ls_proto_value(&field, "src_out_index")));
      else if (g_str_equal(field.name, "outputs"))
        add_list(arena, node, "y.repeats",
                 ls_proto_values(arena, ls_proto_find(&field, "attr"), "repeats"));
    }
  }
}

static void read_graph(Reader *self, const LsProtoField *graph, int group) {
  LS_EACH (field, graph->fields) {
    if (!g_str_equal(field.name, "node") && !g_str_equal(field.name, "op"))
      continue;
    const LsProtoField *body = ls_proto_find(ls_proto_find(&field, "attribute"), "g");
    if (body && g_str_equal(ls_proto_value(&field, "op_type"), "subgraph")) {
      read_graph(self, body, add_group(self, &field, group));
    } else {
      read_node(self, &field, group);
      read_fused_body(self, &field, group);
    }
  }
}

gboolean ls_is_ge_graph(const LsSource *source) {
  return strstr(source->text, "graph {") &&
         g_regex_match_simple("^[ \\t]*+graph \\{\\s*+(\\w++(:| \\{)|\\}|\\z)", source->text,
                              G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

/* The lines of a log or a post around the graph become blank. */
static const LsSource *without_prose(LsArena *arena, const LsSource *source) {
  g_autoptr(GRegex) prose =
      g_regex_new("^(?![\\s}#]|\\w++(?: \\{|: \"|: \\S++\\s*?$))[^\\n]++",
                  G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_NEWLINE_LF, 0, NULL);
  g_autofree char *text = g_regex_replace_literal(prose, source->text, -1, 0, "", 0, NULL);
  return text ? ls_source_new(arena, source->name, text, strlen(text)) : source;
}

const LsOpGraph *ls_read_ge_graph(LsArena *arena, const LsSource *source, LsDiags *diags) {
  LsDiag *error;
  LsProtoField model = ls_proto_parse(arena, source, &error);
  if (error)
    model = ls_proto_parse(arena, without_prose(arena, source), &error);
  const LsProtoField *root = ls_proto_find(&model, "graph");
  Reader reader = {arena, ls_op_graph_new(arena, ls_proto_value(root, "name"))};
  reader.builder = ls_graph_builder_new(reader.graph);
  for (int i = 0; i < model.fields.len; i++) {
    const LsProtoField *graph = &model.fields.items[i];
    if (g_str_equal(graph->name, "graph"))
      read_graph(&reader, graph,
                 graph == root ? LS_NO_OP_GROUP : add_group(&reader, graph, LS_NO_OP_GROUP));
  }
  if (!error && reader.graph->nodes.len == 0)
    error =
        ls_diag_new(arena, "input/truncated", ls_source_line(source, 1), "the graph has no nodes");
  if (error)
    ls_list_push(arena, diags, error);
  return reader.graph->nodes.len ? ls_graph_builder_finish(reader.builder, diags) : NULL;
}
