/* The three generations differ in spelling but share one outline: sections of sizes, axes and
 * nodes, with dotted `key = value` lines under each node. Attributes come out in one spelling, so
 * that graphs of different releases compare. */
#include "ir/load/autofuse/autofuse.h"
#include "ir/load/autofuse/builder.h"

#include <string.h>

typedef enum {
  OUTSIDE,
  SIZES,
  AXES,
  NODES
} Section;

typedef struct {
  LsArena *arena;
  LsOpGraph *graph;
  LsGraphBuilder *builder;
  Section section;
  LsOpNode *node;
  const char *parent; /* the key of the heading that the lines below belong to, or NULL */
  int parent_indent, node_indent;
  LsStrings outputs; /* the node's, as "y" or "y[1]" */
} Reader;

static const char *trimmed(LsArena *arena, const char *start, const char *end) {
  while (start < end && g_ascii_isspace(*start))
    start++;
  while (end > start && (g_ascii_isspace(end[-1]) || end[-1] == ','))
    end--;
  return ls_strndup(arena, start, end - start);
}

static const char *rest_of(LsArena *arena, const char *start) {
  return trimmed(arena, start, start + strlen(start));
}

/* Splits at the commas outside brackets, since expressions hold commas of their own. */
static LsStrings split_items(LsArena *arena, const char *text) {
  LsStrings items = {0};
  int depth = 0;
  for (const char *at = text;; at++) {
    depth += (*at == '(' || *at == '{' || *at == '[') - (*at == ')' || *at == '}' || *at == ']');
    if (*at && (*at != ',' || depth > 0))
      continue;
    const char *item = trimmed(arena, text, at);
    if (*item)
      ls_list_push(arena, &items, item);
    text = at + 1;
    if (!*at)
      return items;
  }
}

/* The items of `{a, b, }` or `(a, b)`; anything else is one item. */
static LsStrings list_items(LsArena *arena, const char *value) {
  gsize length = strlen(value);
  gboolean is_list = length >= 2 && ((*value == '{' && value[length - 1] == '}') ||
                                     (*value == '(' && value[length - 1] == ')'));
  return split_items(arena, is_list ? ls_strndup(arena, value + 1, length - 2) : value);
}

static void add_attr(Reader *self, LsOpAttrs *attrs, const char *key, const char *value) {
  if (*value && !g_str_equal(value, "[]"))
    ls_list_push(self->arena, attrs, (LsOpAttr){key, value});
}

/* `z0(0) : TILE_IN, size:s0, from: {a, }`, or with the size first and bare. */
static void read_axis(Reader *self, const char *line, const char *colon) {
  LsArena *arena = self->arena;
  const char *kind = "", *size = "", *from = "";
  LsStrings fields = split_items(arena, colon + 1);
  LS_EACH (field, fields) {
    if (g_str_has_prefix(field, "from:"))
      from = ls_format(arena, ", from %s",
                       ls_strings_join(arena, list_items(arena, rest_of(arena, field + 5)), ", "));
    else if (g_str_has_prefix(field, "size:"))
      size = field + 5;
    else if (!*kind && strspn(field, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == strlen(field))
      kind = field;
    else if (!*size && !strchr(field, ':'))
      size = field;
  }
  const char *name = trimmed(arena, line, line + strcspn(line, "(:"));
  add_attr(self, &self->graph->attrs, ls_format(arena, "axis %s", name),
           ls_format(arena, "%s, size %s%s", kind, size, from));
}

/* `[2] abs0 : ascir.ops.Abs` or `abs0: Abs (2)`. Names may hold colons; types do not. */
static void read_node(Reader *self, const char *line, const char *colon, LsSpan span) {
  LsArena *arena = self->arena;
  if (*line == '[' && strchr(line, ']') && strchr(line, ']') < colon)
    line = strchr(line, ']') + 1;
  const char *type = trimmed(arena, colon + 1, colon + strcspn(colon, "("));
  if (strrchr(type, '.'))
    type = strrchr(type, '.') + 1;
  LsOpNode node = {.name = trimmed(arena, line, colon), .type = type, .span = span};
  self->node = ls_graph_builder_add(self->builder, node);
  self->outputs = (LsStrings){0};
  self->parent = NULL;
}

static gboolean is_port(const char *key, char letter) {
  return *key == letter && strspn(key + 1, "0123456789[]") == strlen(key + 1);
}

static void read_inputs(Reader *self, const char *value) {
  LsStrings tensors = list_items(self->arena, value);
  LS_EACH (tensor, tensors) {
    const char *dot = strrchr(tensor, '.');
    const char *bracket = dot ? strchr(dot, '[') : NULL;
    gint64 port = bracket ? g_ascii_strtoll(bracket + 1, NULL, 10) : 0;
    if (dot)
      ls_graph_builder_link(self->builder, ls_strndup(self->arena, tensor, dot - tensor),
                            (int)CLAMP(port, 0, G_MAXINT));
  }
}

/* One or more of `.key = value` in braces, with nothing between them. */
static void read_ir_attrs(Reader *self, const char *text) {
  g_auto(GStrv) parts = g_regex_split_simple("\\.([A-Za-z_]\\w*) = ", text, 0, 0);
  for (char **part = parts + (parts[0] != NULL); part[0] && part[1]; part += 2)
    add_attr(self, &self->node->attrs, ls_format(self->arena, "ir_attr.%s", part[0]),
             rest_of(self->arena, part[1]));
}

static void read_output_field(Reader *self, const char *output, const char *field,
                              const char *value) {
  LsArena *arena = self->arena;
  LsStrings *results = &self->node->results;
  if (g_str_equal(field, "dtype")) {
    ls_list_push(arena, &self->outputs, output);
    ls_list_push(arena, results, ls_cann_type_name(arena, value));
  } else if (g_str_equal(field, "repeats") && results->len > 0 &&
             g_str_equal(ls_list_last(self->outputs), output)) {
    ls_list_last(*results) = ls_format(arena, "%s%s", ls_list_last(*results), value);
  } else {
    add_attr(self, &self->node->attrs, ls_format(arena, "%s.%s", output, field), value);
  }
}

static void read_field(Reader *self, const char *line, int indent) {
  LsArena *arena = self->arena;
  const char *separator = line + strcspn(line, "=:");
  const char *key = trimmed(arena, line + 1, separator);
  const char *value = *separator ? rest_of(arena, separator + 1) : "";
  if (self->parent && indent > self->parent_indent)
    key = ls_format(arena, "%s.%s", self->parent, key);
  else
    self->parent = NULL;
  if (*separator == ':') {
    self->parent = key;
    self->parent_indent = indent;
    key = ls_format(arena, "%s.dtype", key);
  }

  const char *head = ls_strndup(arena, key, strcspn(key, "."));
  const char *list = value;
  if (*value == '{' || *value == '(')
    list = ls_format(arena, "[%s]", ls_strings_join(arena, list_items(arena, value), ", "));
  if (!*value || g_str_equal(value, "no_cache"))
    return;
  if (g_str_equal(key, "ir_attr"))
    read_ir_attrs(self, trimmed(arena, value + (*value == '{'),
                                value + strlen(value) - g_str_has_suffix(value, "}")));
  else if (is_port(key, 'x'))
    read_inputs(self, value);
  else if (is_port(head, 'y') && key[strlen(head)])
    read_output_field(self, head, key + strlen(head) + 1, list);
  else
    add_attr(self, &self->node->attrs, key, list);
}

static gboolean read_heading(Reader *self, const char *line) {
  static const char *const headings[] = {[SIZES] = "Sizes:", [AXES] = "Axis:", [NODES] = "Nodes:"};
  for (Section section = SIZES; section <= NODES; section++) {
    if (g_str_equal(line, headings[section])) {
      self->section = section;
      return TRUE;
    }
  }
  if (g_str_has_prefix(line, "Graph:") && self->graph->nodes.len == 0)
    self->graph->name = rest_of(self->arena, line + strlen("Graph:"));
  else if (g_str_has_prefix(line, "----") || g_str_has_prefix(line, "===="))
    self->section = OUTSIDE;
  else
    return FALSE;
  return TRUE;
}

/* The dump lists an operator's attributes in no particular order. */
static void sort_ir_attrs(LsOpAttrs attrs) {
  for (int i = 1; i < attrs.len; i++) {
    for (LsOpAttr *at = &attrs.items[i];
         at > attrs.items && g_str_has_prefix(at[0].key, "ir_attr.") &&
         g_str_has_prefix(at[-1].key, "ir_attr.") && strcmp(at[-1].key, at[0].key) > 0;
         at--) {
      LsOpAttr later = at[-1];
      at[-1] = at[0];
      at[0] = later;
    }
  }
}

static void read_line(Reader *self, LsSpan span) {
  LsArena *arena = self->arena;
  const char *raw = ls_span_text(arena, span);
  const char *line = rest_of(arena, raw);
  int indent = (int)strspn(raw, " \t");
  const char *colon = self->section == NODES ? strrchr(line, ':') : strchr(line, ':');
  if (read_heading(self, line) || self->section == OUTSIDE)
    return;
  /* Whatever else starts at the margin is the text of a log or a post. */
  if (self->section == NODES && self->node_indent > 0 && indent == 0 && g_ascii_isalnum(*line)) {
    self->section = OUTSIDE;
    return;
  }
  if (self->section == NODES && *line == '.' && self->node) {
    /* The first generation goes on with an operator's attributes at the left margin. */
    if (indent == 0 && self->node->attrs.len > 0 &&
        g_str_has_prefix(ls_list_last(self->node->attrs).key, "ir_attr."))
      read_ir_attrs(self, line);
    else
      read_field(self, line, indent);
  } else if (colon && self->section == NODES) {
    self->node_indent = indent;
    read_node(self, line, colon, span);
  } else if (colon && self->section == AXES) {
    read_axis(self, line, colon);
  } else if (colon) {
    add_attr(self, &self->graph->attrs, ls_format(arena, "size %s", trimmed(arena, line, colon)),
             rest_of(arena, colon + 1));
  }
}

gboolean ls_is_ascgraph(const LsSource *source) {
  return strstr(source->text, "Graph: ") &&
         g_regex_match_simple("^[ \\t]*+Graph: [^\\n]*+\\n\\s*+(Sizes:|====)", source->text,
                              G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

const LsOpGraph *ls_read_ascgraph(LsArena *arena, const LsSource *source, LsDiags *diags) {
  Reader reader = {.arena = arena, .graph = ls_op_graph_new(arena, "graph")};
  reader.builder = ls_graph_builder_new(reader.graph);
  for (int line = 1; line <= source->n_lines; line++)
    read_line(&reader, ls_source_line(source, line));
  LS_EACH (node, reader.graph->nodes)
    sort_ir_attrs(node.attrs);

  gboolean is_framed =
      strstr(source->text, "VIEW 1") || source->text[strspn(source->text, " \t\r\n")] == '=';
  if (reader.graph->nodes.len == 0 || (is_framed && !strstr(source->text, "End of Dump")))
    ls_list_push(arena, diags,
                 ls_diag_new(arena, "input/truncated", ls_source_line(source, source->n_lines),
                             "the dump of `%s` stops before %s", reader.graph->name,
                             reader.graph->nodes.len ? "`End of Dump`" : "its first node"));
  return reader.graph->nodes.len ? ls_graph_builder_finish(reader.builder, diags) : NULL;
}
