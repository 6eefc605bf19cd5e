#include "render/report/graph-svg.h"

#include "render/graph/palette.h"
#include "render/report/html.h"

#include <math.h>

enum {
  MARGIN = 12,
  CORNER = 8,
  BADGE_RADIUS = 8,
  ARROW_LENGTH = 8,
};

static const char *const shape_names[] = {[LS_SHAPE_OPERATION] = "operation",
                                          [LS_SHAPE_DATA] = "data",
                                          [LS_SHAPE_PORT] = "port",
                                          [LS_SHAPE_LOOP] = "loop"};

static void write_variable(GString *css, const char *name, guint32 light, guint32 dark) {
  g_string_append_printf(css, "--%s:light-dark(#%06x,#%06x);", name, light, dark);
}

void ls_css_palette(GString *css) {
  const LsPalette *light = ls_palette(FALSE), *dark = ls_palette(TRUE);
  g_string_append(css, ":root{");
  write_variable(css, "paper", light->background, dark->background);
  write_variable(css, "ink", light->text, dark->text);
  write_variable(css, "quiet", light->quiet_text, dark->quiet_text);
  write_variable(css, "line", light->line, dark->line);
  write_variable(css, "fault", light->fault, dark->fault);
  for (gsize i = 0; i < G_N_ELEMENTS(shape_names); i++)
    write_variable(css, shape_names[i], light->fills[i], dark->fills[i]);
  for (LsGraphMark mark = LS_GRAPH_MARK_ADDED; mark <= LS_GRAPH_MARK_CHANGED; mark++)
    write_variable(css, ls_graph_mark_name(mark), light->marks[mark], dark->marks[mark]);
  g_string_append(css, "}\n");
}

/* Whole pixels are fine enough, and print alike in every locale. */
static void write_point(GString *html, const char *command, double x, double y) {
  g_string_append_printf(html, "%s%ld %ld", command, lround(x), lround(y));
}

static void open_box(GString *html, const char *tag, LsGraphBox box) {
  g_string_append_printf(html, "<%s x=\"%ld\" y=\"%ld\" width=\"%ld\" height=\"%ld\"", tag,
                         lround(box.x), lround(box.y), lround(box.width), lround(box.height));
}

static void write_rounded(GString *html, LsGraphBox box, double radius) {
  open_box(html, "rect", box);
  g_string_append_printf(html, " rx=\"%ld\"/>", lround(radius));
}

static void write_sheet(GString *html, LsGraphBox box) {
  write_point(html, "<path d=\"M", box.x, box.y);
  g_string_append_printf(html, "h%ldv%ldl-%d %dH%ldz\"/>", lround(box.width),
                         lround(box.height - CORNER), CORNER, CORNER, lround(box.x));
}

static void open_text(GString *html, LsGraphBox box) {
  open_box(html, "foreignObject", box);
  g_string_append(html, "><div><div>");
}

static void close_text(GString *html) {
  g_string_append(html, "</div></div></foreignObject>");
}

static void write_line(GString *html, const char *class, const char *text) {
  if (!text)
    return;
  g_string_append_printf(html, "<span class=\"%s\">", class);
  ls_html_text(html, text, -1);
  g_string_append(html, "</span>");
}

static void write_badge(GString *html, const char *class, double x, double y, const char *sign) {
  write_point(html, "<g transform=\"translate(", x, y);
  g_string_append_printf(html, ")\" class=\"badge %s\"><circle r=\"%d\"/><text>%s</text></g>",
                         class, BADGE_RADIUS, sign);
}

static void write_node(GString *html, const LsPictureNode *node, LsGraphBox box) {
  const char *mark = ls_graph_mark_name(node->mark);
  g_string_append_printf(html, "<g class=\"node %s %s\">", shape_names[node->shape],
                         node->fault ? "fault" : mark);
  if (node->shape == LS_SHAPE_OPERATION || node->shape == LS_SHAPE_LOOP)
    write_rounded(html, box,
                  node->shape == LS_SHAPE_LOOP ? MIN(box.height / 2, 2 * CORNER) : CORNER);
  else
    write_sheet(html, box);
  if (node->shape == LS_SHAPE_PORT)
    write_sheet(html, ls_graph_box_grown(box, -3));
  open_text(html, box);
  write_line(html, "title", node->title);
  write_line(html, "aside", node->aside);
  LS_EACH (detail, node->details)
    write_line(html, "detail", detail);
  ls_html_element(html, "span", "complaint", node->fault);
  close_text(html);
  if (node->mark != LS_GRAPH_MARK_NONE)
    write_badge(html, mark, box.x + box.width - 2, box.y + 1, ls_graph_mark_sign(node->mark));
  if (node->fault)
    write_badge(html, "fault", box.x + 2, box.y + 1, "!");
  g_string_append(html, "</g>\n");
}

static void write_arrow(GString *html, LsGraphPoint base, LsGraphPoint tip) {
  write_point(html, "<path class=\"end\" transform=\"translate(", tip.x, tip.y);
  g_string_append_printf(html, ")rotate(%ld)\" d=\"M0 0l-%d 4v-8z\"/>",
                         lround(atan2(tip.y - base.y, tip.x - base.x) * 180 / G_PI), ARROW_LENGTH);
}

static void write_edge(GString *html, const LsPictureEdge *edge, const LsGraphRoute *route) {
  if (route->curve.len == 0)
    return;
  LsGraphPoint start = route->curve.items[0];
  g_string_append_printf(html, "<g class=\"edge %s%s\">",
                         edge->fault ? "fault" : ls_graph_mark_name(edge->mark),
                         edge->kind == LS_EDGE_HOLD ? " hold" : "");
  for (int i = 0; i < route->curve.len; i++)
    write_point(html,
                i == 0   ? "<path d=\"M"
                : i == 1 ? "C"
                         : " ",
                route->curve.items[i].x, route->curve.items[i].y);
  g_string_append(html, "\"/>");
  if (edge->kind == LS_EDGE_FLOW)
    write_arrow(html, ls_list_last(route->curve), route->tip);
  if (edge->kind == LS_EDGE_ATTACH)
    g_string_append_printf(html, "<circle class=\"end\" cx=\"%ld\" cy=\"%ld\" r=\"4\"/>",
                           lround(start.x), lround(start.y));
  if (edge->label || edge->fault) {
    open_text(html, route->label);
    write_line(html, "detail", edge->label);
    ls_html_element(html, "span", "complaint", edge->fault);
    close_text(html);
  }
  g_string_append(html, "</g>\n");
}

static void write_frame(GString *html, LsGraphBox box) {
  g_string_append(html, "<g class=\"frame\">");
  write_rounded(html, box, CORNER);
  g_string_append(html, "</g>\n");
}

static void write_group_title(GString *html, const LsPictureGroup *group, LsGraphBox box) {
  g_string_append(html, "<g class=\"group loop\">");
  write_rounded(html, box, box.height / 2);
  open_text(html, box);
  write_line(html, "detail", group->title);
  close_text(html);
  g_string_append(html, "</g>\n");
}

void ls_html_graph(GString *html, const LsPicture *picture, const LsGraphLayout *layout) {
  long width = lround(layout->width) + 2 * MARGIN, height = lround(layout->height) + 2 * MARGIN;
  g_string_append_printf(html, "<svg width=\"%ld\" viewBox=\"-%d -%d %ld %ld\" role=\"group\" ",
                         width, MARGIN, MARGIN, width, height);
  g_string_append(html, "aria-label=\"");
  ls_html_text(html, picture->title, -1);
  g_string_append(html, "\">\n");
  for (int i = 0; i < picture->groups.len; i++)
    write_frame(html, layout->groups.items[i].frame);
  for (int i = 0; i < picture->edges.len; i++)
    write_edge(html, &picture->edges.items[i], &layout->edges.items[i]);
  for (int i = 0; i < picture->groups.len; i++)
    write_group_title(html, &picture->groups.items[i], layout->groups.items[i].title);
  for (int i = 0; i < picture->nodes.len; i++)
    write_node(html, &picture->nodes.items[i], layout->nodes.items[i]);
  g_string_append(html, "</svg>\n");
}
