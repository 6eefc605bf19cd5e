#include "render/graph/dot.h"

#include "render/graph/palette.h"

/* Graphviz reads escapes and entities even between quotes. */
static void append_escaped(GString *dot, const char *text) {
  for (; *text; text++) {
    if (*text == '"' || *text == '\\')
      g_string_append_c(dot, '\\');
    g_string_append_c(dot, *text);
    if (*text == '&')
      g_string_append(dot, "amp;");
  }
}

static void append_part(GString *dot, const char *separator, const char *text) {
  if (!text)
    return;
  g_string_append(dot, separator);
  append_escaped(dot, text);
}

static void append_colour(GString *dot, LsGraphMark mark, const char *fault) {
  const LsPalette *palette = ls_palette(FALSE);
  if (fault || mark != LS_GRAPH_MARK_NONE)
    g_string_append_printf(dot, ", color=\"#%06x\", penwidth=2",
                           fault ? palette->fault : palette->marks[mark]);
}

static void append_node(GString *dot, const LsPictureNode *node, int position, int depth) {
  static const char *const shapes[] = {
      [LS_SHAPE_OPERATION] = "shape=box",
      [LS_SHAPE_DATA] = "shape=note",
      [LS_SHAPE_PORT] = "shape=note, peripheries=2",
      [LS_SHAPE_LOOP] = "shape=ellipse",
      [LS_SHAPE_GROUP] = "shape=box3d",
  };
  g_string_append_printf(dot, "%*sn%d [%s", 2 * depth, "", position, shapes[node->shape]);
  append_part(dot, ", label=\"", node->title);
  append_part(dot, " ", node->aside);
  LS_EACH (detail, node->details)
    append_part(dot, "\\n", detail);
  if (node->mark != LS_GRAPH_MARK_NONE)
    g_string_append_printf(dot, "\\n(%s)", ls_graph_mark_name(node->mark));
  append_part(dot, "\\n! ", node->fault);
  g_string_append_c(dot, '"');
  append_colour(dot, node->mark, node->fault);
  g_string_append(dot, node->mark == LS_GRAPH_MARK_REMOVED ? ", style=dashed];\n" : "];\n");
}

static void append_group(GString *dot, const LsPicture *picture, int group, int depth) {
  for (int i = 0; i < picture->nodes.len; i++)
    if (picture->nodes.items[i].group == group)
      append_node(dot, &picture->nodes.items[i], i, depth);
  for (int i = 0; i < picture->groups.len; i++) {
    if (picture->groups.items[i].parent != group)
      continue;
    g_string_append_printf(dot, "%*ssubgraph cluster%d {\n%*s", 2 * depth, "", i, 2 * depth + 2,
                           "");
    append_part(dot, "label=\"", picture->groups.items[i].title);
    g_string_append(dot, "\";\n");
    append_group(dot, picture, i + 1, depth + 1);
    g_string_append_printf(dot, "%*s}\n", 2 * depth, "");
  }
}

static void append_edge(GString *dot, const LsPictureEdge *edge) {
  static const char *const directions[] = {
      [LS_EDGE_FLOW] = "forward",
      [LS_EDGE_NEST] = "none",
      [LS_EDGE_ATTACH] = "back",
      [LS_EDGE_HOLD] = "none",
  };
  g_string_append_printf(dot, "  n%d -> n%d [dir=%s", edge->from, edge->to, directions[edge->kind]);
  if (edge->label || edge->fault) {
    append_part(dot, ", label=\"", edge->label ? edge->label : "");
    append_part(dot, edge->label ? "\\n! " : "! ", edge->fault);
    g_string_append_c(dot, '"');
  }
  append_colour(dot, edge->mark, edge->fault);
  if (edge->mark == LS_GRAPH_MARK_REMOVED)
    g_string_append(dot, ", style=dashed");
  else if (edge->kind == LS_EDGE_HOLD)
    g_string_append(dot, ", style=dotted");
  g_string_append(dot, "];\n");
}

GString *ls_picture_to_dot(const LsPicture *picture) {
  GString *dot = g_string_new(NULL);
  append_part(dot, "digraph \"", picture->title);
  g_string_append(dot, picture->ordered ? "\" {\n  ordering=out;\n" : "\" {\n");
  append_group(dot, picture, LS_NO_GROUP, 1);
  LS_EACH (edge, picture->edges)
    append_edge(dot, &edge);
  return g_string_append(dot, "}\n");
}
