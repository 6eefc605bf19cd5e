#include "render/draw/draw.h"

#include "render/draw/text.h"

#include <math.h>

#define BADGE_RADIUS 8.0
#define CORNER 8.0
#define ARROW_LENGTH 8.0
#define LEGEND_HEIGHT 20.0
#define SMALLEST_READABLE_SCALE 0.25
#define FAULT_SIGN "!"

typedef struct {
  cairo_t *cr;
  PangoLayout *text;
  const LsPalette *palette;
  LsIds selected;
  LsGraphBox visible;
  gboolean readable; /* text is large enough to be worth setting */
} Painter;

void ls_cairo_set_colour(cairo_t *cr, guint32 colour, double opacity) {
  cairo_set_source_rgba(cr, (colour >> 16) / 255.0, (colour >> 8 & 0xff) / 255.0,
                        (colour & 0xff) / 255.0, opacity);
}

static LsGraphBox grown(LsGraphBox box, double by) {
  return (LsGraphBox){box.x - by, box.y - by, box.width + 2 * by, box.height + 2 * by};
}

static void trace_rounded(cairo_t *cr, LsGraphBox box, double radius) {
  double left = box.x + radius, right = box.x + box.width - radius;
  double top = box.y + radius, bottom = box.y + box.height - radius;
  cairo_new_sub_path(cr);
  cairo_arc(cr, right, top, radius, -G_PI_2, 0);
  cairo_arc(cr, right, bottom, radius, 0, G_PI_2);
  cairo_arc(cr, left, bottom, radius, G_PI_2, G_PI);
  cairo_arc(cr, left, top, radius, G_PI, 3 * G_PI_2);
  cairo_close_path(cr);
}

/* A sheet with its lower right corner cut off. */
static void trace_sheet(cairo_t *cr, LsGraphBox box) {
  cairo_move_to(cr, box.x, box.y);
  cairo_rel_line_to(cr, box.width, 0);
  cairo_rel_line_to(cr, 0, box.height - CORNER);
  cairo_rel_line_to(cr, -CORNER, CORNER);
  cairo_rel_line_to(cr, CORNER - box.width, 0);
  cairo_close_path(cr);
}

static void trace_shape(cairo_t *cr, LsShape shape, LsGraphBox box) {
  switch (shape) {
  case LS_SHAPE_OPERATION:
    trace_rounded(cr, box, CORNER);
    break;
  case LS_SHAPE_DATA:
  case LS_SHAPE_PORT:
    trace_sheet(cr, box);
    break;
  case LS_SHAPE_LOOP:
    trace_rounded(cr, box, MIN(box.height / 2, 2 * CORNER));
    break;
  }
}

static void stroke(cairo_t *cr, guint32 colour, double width, double dash) {
  ls_cairo_set_colour(cr, colour, 1);
  cairo_set_line_width(cr, width);
  cairo_set_dash(cr, &dash, dash > 0, 0);
  cairo_stroke(cr);
}

static void draw_badge(const Painter *painter, double x, double y, const char *sign,
                       guint32 colour) {
  cairo_arc(painter->cr, x, y, BADGE_RADIUS, 0, 2 * G_PI);
  ls_cairo_set_colour(painter->cr, colour, 1);
  cairo_fill(painter->cr);
  if (!painter->readable)
    return;
  ls_text_set_sign(painter->text, sign, painter->palette->background);
  ls_text_draw_centred(painter->cr, painter->text, (LsGraphBox){x, y, 0, 0});
}

static void draw_ring(const Painter *painter, LsId id, LsShape shape, LsGraphBox box) {
  LS_EACH (selected, painter->selected) {
    if (selected != id)
      continue;
    trace_shape(painter->cr, shape, grown(box, 4));
    stroke(painter->cr, painter->palette->selection, 3, 0);
  }
}

static void draw_group(const Painter *painter, const LsPictureGroup *group, LsGraphFrame place) {
  trace_rounded(painter->cr, place.frame, CORNER);
  ls_cairo_set_colour(painter->cr, painter->palette->line, 0.08);
  cairo_fill_preserve(painter->cr);
  stroke(painter->cr, painter->palette->line, 0.6, 0);
  draw_ring(painter, group->id, LS_SHAPE_OPERATION, place.frame);
}

static void draw_group_title(const Painter *painter, const LsPictureGroup *group, LsGraphBox box) {
  trace_rounded(painter->cr, box, box.height / 2);
  ls_cairo_set_colour(painter->cr, painter->palette->fills[LS_SHAPE_LOOP], 0.92);
  cairo_fill_preserve(painter->cr);
  stroke(painter->cr, painter->palette->line, 0.6, 0);
  ls_text_set_note(painter->text, group->title, painter->palette->text);
  ls_text_draw_centred(painter->cr, painter->text, box);
}

static void draw_node(const Painter *painter, const LsPictureNode *node, LsGraphBox box) {
  cairo_t *cr = painter->cr;
  const LsPalette *palette = painter->palette;
  gboolean removed = node->mark == LS_GRAPH_MARK_REMOVED;
  gboolean stands_out = node->fault || (node->mark != LS_GRAPH_MARK_NONE && !removed);
  trace_shape(cr, node->shape, box);
  ls_cairo_set_colour(cr, removed ? palette->background : palette->fills[node->shape], 1);
  cairo_fill_preserve(cr);
  stroke(cr, node->fault ? palette->fault : palette->marks[node->mark], stands_out ? 2 : 1,
         removed ? 4 : 0);
  if (node->shape == LS_SHAPE_PORT) {
    trace_sheet(cr, grown(box, -3));
    stroke(cr, palette->line, 0.6, 0);
  }
  draw_ring(painter, node->id, node->shape, box);
  if (painter->readable) {
    ls_text_set_node(painter->text, node, palette);
    ls_text_draw_centred(cr, painter->text, box);
  }
  if (node->mark != LS_GRAPH_MARK_NONE)
    draw_badge(painter, box.x + box.width - 2, box.y + 1, ls_graph_mark_sign(node->mark),
               palette->marks[node->mark]);
  if (node->fault)
    draw_badge(painter, box.x + 2, box.y + 1, FAULT_SIGN, palette->fault);
}

static void draw_arrow(cairo_t *cr, LsGraphPoint base, LsGraphPoint tip) {
  cairo_save(cr);
  cairo_translate(cr, tip.x, tip.y);
  cairo_rotate(cr, atan2(tip.y - base.y, tip.x - base.x));
  cairo_move_to(cr, 0, 0);
  cairo_line_to(cr, -ARROW_LENGTH, 0.45 * ARROW_LENGTH);
  cairo_line_to(cr, -ARROW_LENGTH, -0.45 * ARROW_LENGTH);
  cairo_fill(cr);
  cairo_restore(cr);
}

static double dash_of(const LsPictureEdge *edge) {
  if (edge->mark == LS_GRAPH_MARK_REMOVED)
    return 4;
  return edge->kind == LS_EDGE_HOLD ? 1.5 : 0;
}

static void draw_edge(const Painter *painter, const LsPictureEdge *edge,
                      const LsGraphRoute *route) {
  cairo_t *cr = painter->cr;
  const LsGraphPoint *points = route->curve.items;
  if (route->curve.len == 0)
    return;
  cairo_move_to(cr, points[0].x, points[0].y);
  for (int i = 1; i + 2 < route->curve.len; i += 3)
    cairo_curve_to(cr, points[i].x, points[i].y, points[i + 1].x, points[i + 1].y, points[i + 2].x,
                   points[i + 2].y);
  gboolean heavy = edge->fault || edge->mark == LS_GRAPH_MARK_ADDED;
  stroke(cr, edge->fault ? painter->palette->fault : painter->palette->marks[edge->mark],
         heavy ? 2 : 1.1, dash_of(edge));
  if (edge->kind == LS_EDGE_FLOW)
    draw_arrow(cr, ls_list_last(route->curve), route->tip);
  if (edge->kind == LS_EDGE_ATTACH) {
    cairo_arc(cr, points[0].x, points[0].y, 4, 0, 2 * G_PI);
    cairo_fill(cr);
  }
  if (painter->readable && (edge->label || edge->fault)) {
    ls_text_set_edge(painter->text, edge, painter->palette);
    ls_text_draw_centred(cr, painter->text, route->label);
  }
}

static gboolean is_visible(const Painter *painter, LsGraphBox box) {
  return ls_graph_boxes_meet(painter->visible, grown(box, BADGE_RADIUS));
}

int ls_graph_draw(cairo_t *cr, const LsPicture *picture, const LsGraphLayout *layout,
                  const LsPalette *palette, LsIds selected) {
  double left, top, right, bottom;
  cairo_clip_extents(cr, &left, &top, &right, &bottom);
  cairo_matrix_t matrix;
  cairo_get_matrix(cr, &matrix);
  g_autoptr(PangoLayout) text = ls_text_new();
  Painter painter = {.cr = cr,
                     .text = text,
                     .palette = palette,
                     .selected = selected,
                     .visible = {left, top, right - left, bottom - top},
                     .readable = matrix.xx >= SMALLEST_READABLE_SCALE};

  for (int i = 0; i < picture->groups.len; i++)
    if (is_visible(&painter, layout->groups.items[i].frame))
      draw_group(&painter, &picture->groups.items[i], layout->groups.items[i]);
  for (int i = 0; i < picture->edges.len; i++)
    if (is_visible(&painter, ls_graph_route_bounds(&layout->edges.items[i])))
      draw_edge(&painter, &picture->edges.items[i], &layout->edges.items[i]);
  for (int i = 0; painter.readable && i < picture->groups.len; i++)
    if (is_visible(&painter, layout->groups.items[i].title))
      draw_group_title(&painter, &picture->groups.items[i], layout->groups.items[i].title);
  int painted = 0;
  for (int i = 0; i < picture->nodes.len; i++) {
    if (!is_visible(&painter, layout->nodes.items[i]))
      continue;
    draw_node(&painter, &picture->nodes.items[i], layout->nodes.items[i]);
    painted++;
  }
  return painted;
}

/* Returns where the next entry starts. Only measures if the painter has no Cairo context. */
static double place_legend_entry(const Painter *painter, double x, const char *sign,
                                 const char *name, guint32 colour) {
  if (painter->cr)
    draw_badge(painter, x + BADGE_RADIUS, LEGEND_HEIGHT / 2, sign, colour);
  ls_text_set_note(painter->text, name, painter->palette->quiet_text);
  LsGraphBox box = {x + 2 * BADGE_RADIUS, 0, ls_text_measure(painter->text, 5, 0).width,
                    LEGEND_HEIGHT};
  if (painter->cr)
    ls_text_draw_centred(painter->cr, painter->text, box);
  return box.x + box.width + BADGE_RADIUS;
}

static double place_legend(cairo_t *cr, const LsPicture *picture, const LsPalette *palette) {
  gboolean used[G_N_ELEMENTS(palette->marks)] = {0}, has_fault = FALSE;
  LS_EACH (node, picture->nodes) {
    used[node.mark] = TRUE;
    has_fault |= node.fault != NULL;
  }
  g_autoptr(PangoLayout) text = ls_text_new();
  Painter painter = {.cr = cr, .text = text, .palette = palette, .readable = TRUE};
  double x = 0;
  for (LsGraphMark mark = LS_GRAPH_MARK_ADDED; mark <= LS_GRAPH_MARK_CHANGED; mark++)
    if (used[mark])
      x = place_legend_entry(&painter, x, ls_graph_mark_sign(mark), ls_graph_mark_name(mark),
                             palette->marks[mark]);
  return has_fault
             ? place_legend_entry(&painter, x, FAULT_SIGN, "part of the problem", palette->fault)
             : x;
}

LsGraphBox ls_graph_legend_size(const LsPicture *picture) {
  double width = place_legend(NULL, picture, ls_palette(FALSE));
  return (LsGraphBox){.width = width, .height = width > 0 ? LEGEND_HEIGHT : 0};
}

void ls_graph_draw_legend(cairo_t *cr, const LsPicture *picture, const LsPalette *palette) {
  place_legend(cr, picture, palette);
}
