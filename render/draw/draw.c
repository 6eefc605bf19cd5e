#include "render/draw/draw.h"

#include "render/diff/align.h"
#include "render/draw/text.h"

#include <math.h>

#define BADGE_RADIUS 8.0
#define CORNER 8.0
#define ARROW_LENGTH 8.0
#define LEGEND_HEIGHT 20.0
#define STACK_OFFSET 3.0

/* The less room a node has, the less of it is drawn: first the text goes, then shapes and arrows,
 * and last the edges. */
#define SMALLEST_READABLE_SCALE 0.3
#define SMALLEST_SHAPED_SCALE 0.15
#define SMALLEST_CONNECTED_SCALE 0.04
#define MARKED_PIXELS 4.0 /* a node with a mark or a fault is never smaller */
#define FAULT_SIGN "!"

typedef struct {
  cairo_t *cr;
  PangoLayout *text;
  const LsPalette *palette;
  LsGraphBox visible; /* with room for what juts out of a box */
  double scale;
  GHashTable *traced; /* hashes of segments; many edges from one node run together */
  gboolean readable;  /* text is large enough to be worth setting */
} Painter;

void ls_cairo_set_colour(cairo_t *cr, guint32 colour, double opacity) {
  cairo_set_source_rgba(cr, (colour >> 16) / 255.0, (colour >> 8 & 0xff) / 255.0,
                        (colour & 0xff) / 255.0, opacity);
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
  case LS_SHAPE_GROUP:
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

/* Cairo's coordinates overflow a few million pixels from the origin. */
static LsGraphBox cropped(const Painter *painter, LsGraphBox box) {
  LsGraphBox limit = ls_graph_box_grown(painter->visible, 2 * CORNER);
  double x = fmax(box.x, limit.x), y = fmax(box.y, limit.y);
  return (LsGraphBox){x, y, fmin(box.x + box.width, limit.x + limit.width) - x,
                      fmin(box.y + box.height, limit.y + limit.height) - y};
}

static void draw_group(const Painter *painter, LsGraphBox frame) {
  trace_rounded(painter->cr, cropped(painter, frame), CORNER);
  ls_cairo_set_colour(painter->cr, painter->palette->line, 0.05);
  cairo_fill_preserve(painter->cr);
  stroke(painter->cr, painter->palette->line, 0.6, 0);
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
  if (node->shape == LS_SHAPE_GROUP) {
    trace_rounded(cr,
                  (LsGraphBox){box.x + STACK_OFFSET, box.y + STACK_OFFSET, box.width, box.height},
                  CORNER);
    stroke(cr, palette->line, 1, 0);
  }
  trace_shape(cr, node->shape, box);
  ls_cairo_set_colour(cr, removed ? palette->background : palette->fills[node->shape], 1);
  cairo_fill_preserve(cr);
  stroke(cr, node->fault ? palette->fault : palette->marks[node->mark], stands_out ? 2 : 1,
         removed ? 4 : 0);
  if (node->shape == LS_SHAPE_PORT) {
    trace_sheet(cr, ls_graph_box_grown(box, -3));
    stroke(cr, palette->line, 0.6, 0);
  }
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

static gboolean is_first_trace(const Painter *painter, const LsPictureEdge *edge,
                               const LsGraphPoint points[4], LsGraphBox bounds) {
  guint64 hash = ls_mix(ls_hash_bytes((const char *)&bounds, sizeof bounds),
                        (edge->mark * 2 + !edge->fault) * 2 + (points[0].x < points[3].x));
  return g_hash_table_add(painter->traced, GSIZE_TO_POINTER(hash));
}

/* How many segments of a descending curve end above @y. */
static int count_segments_above(LsGraphCurve curve, double y) {
  int low = 0, high = curve.len / 3;
  while (low < high) {
    int middle = (low + high) / 2;
    if (curve.items[3 * middle + 3].y < y)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* An edge may pass thousands of nodes, and thousands of such edges may pass the view. */
static LsGraphCurve part_at_height_of(LsGraphBox view, const LsGraphRoute *route) {
  LsGraphCurve curve = route->curve;
  if (!route->descends)
    return curve;
  int first = count_segments_above(curve, view.y);
  int last = count_segments_above(curve, view.y + view.height);
  return ls_list_slice(curve, 3 * first, MIN(3 * last + 4, curve.len));
}

/* Only the segments in view, and of a long vertical one only that part. */
static void trace_curve(const Painter *painter, const LsPictureEdge *edge, LsGraphCurve curve) {
  cairo_t *cr = painter->cr;
  for (int i = 0, joined_at = -1; i + 3 < curve.len; i += 3) {
    const LsGraphPoint *points = &curve.items[i];
    LsGraphBox bounds = ls_graph_box_at(points[0]);
    for (int j = 1; j < 4; j++)
      bounds = ls_graph_box_hull(bounds, ls_graph_box_at(points[j]));
    if (!ls_graph_boxes_meet(painter->visible, bounds))
      continue;
    bounds = cropped(painter, bounds);
    if (!is_first_trace(painter, edge, points, bounds))
      continue;
    gboolean is_upright = ls_graph_segment_is_upright(points);
    double top = is_upright ? bounds.y : -INFINITY;
    double bottom = is_upright ? bounds.y + bounds.height : INFINITY;
    if (joined_at != i)
      cairo_move_to(cr, points[0].x, CLAMP(points[0].y, top, bottom));
    if (is_upright || painter->scale < SMALLEST_SHAPED_SCALE)
      cairo_line_to(cr, points[3].x, CLAMP(points[3].y, top, bottom));
    else
      cairo_curve_to(cr, points[1].x, points[1].y, points[2].x, points[2].y, points[3].x,
                     points[3].y);
    joined_at = i + 3;
  }
}

static gboolean is_visible(const Painter *painter, LsGraphBox box) {
  return ls_graph_boxes_meet(painter->visible, box);
}

static void draw_edge(const Painter *painter, const LsPictureEdge *edge,
                      const LsGraphRoute *route) {
  cairo_t *cr = painter->cr;
  if (route->curve.len == 0)
    return;
  trace_curve(painter, edge, part_at_height_of(painter->visible, route));
  guint32 colour = edge->fault ? painter->palette->fault : painter->palette->marks[edge->mark];
  if (painter->scale < SMALLEST_SHAPED_SCALE) {
    stroke(cr, colour, 0.3 / painter->scale, 0);
    return;
  }
  stroke(cr, colour, edge->fault || edge->mark == LS_GRAPH_MARK_ADDED ? 2 : 1.1, dash_of(edge));
  LsGraphPoint start = route->curve.items[0];
  if (edge->kind == LS_EDGE_FLOW && is_visible(painter, ls_graph_box_at(route->tip)))
    draw_arrow(cr, ls_list_last(route->curve), route->tip);
  if (edge->kind == LS_EDGE_ATTACH && is_visible(painter, ls_graph_box_at(start))) {
    cairo_arc(cr, start.x, start.y, 4, 0, 2 * G_PI);
    cairo_fill(cr);
  }
  if (painter->readable && (edge->label || edge->fault) && is_visible(painter, route->label)) {
    ls_text_set_edge(painter->text, edge, painter->palette);
    ls_text_draw_centred(cr, painter->text, route->label);
  }
}

/* @box on the surface's own pixels, and at least @least of them each way. */
static LsGraphBox to_pixels(cairo_t *cr, LsGraphBox box, double least) {
  LsGraphPoint centre = ls_graph_box_centre(box);
  cairo_user_to_device(cr, &centre.x, &centre.y);
  cairo_user_to_device_distance(cr, &box.width, &box.height);
  double width = round(fmax(box.width, least)), height = round(fmax(box.height, least));
  return (LsGraphBox){round(centre.x - width / 2), round(centre.y - height / 2), width, height};
}

/* Plain nodes, or those that stand out. Of several on the same pixels, one is enough. */
static void draw_specks(const Painter *painter, const LsPicture *picture,
                        const LsGraphLayout *layout, LsIntegers nodes, gboolean standing_out) {
  cairo_t *cr = painter->cr;
  cairo_matrix_t matrix;
  cairo_get_matrix(cr, &matrix);
  LsGraphBox last = {0};
  LS_EACH (position, nodes) {
    const LsPictureNode *node = &picture->nodes.items[position];
    if (standing_out != (node->fault || node->mark != LS_GRAPH_MARK_NONE))
      continue;
    LsGraphBox box = to_pixels(cr, layout->nodes.items[position], standing_out ? MARKED_PIXELS : 1);
    if (!node->fault && box.x == last.x && box.y == last.y && box.width == last.width)
      continue;
    last = box;
    cairo_identity_matrix(cr);
    cairo_rectangle(cr, box.x, box.y, box.width, box.height);
    ls_cairo_set_colour(
        cr, node->fault ? painter->palette->fault : painter->palette->marks[node->mark], 1);
    cairo_fill(cr);
    cairo_set_matrix(cr, &matrix);
  }
}

static Painter painter_for(cairo_t *cr, PangoLayout *text, const LsPalette *palette) {
  double left, top, right, bottom;
  cairo_clip_extents(cr, &left, &top, &right, &bottom);
  cairo_matrix_t matrix;
  cairo_get_matrix(cr, &matrix);
  double scale = fmin(matrix.xx, matrix.yy);
  LsGraphBox clip = {left, top, right - left, bottom - top};
  return (Painter){.cr = cr,
                   .text = text,
                   .palette = palette,
                   .visible = ls_graph_box_grown(clip, BADGE_RADIUS + MARKED_PIXELS / scale),
                   .scale = scale,
                   .readable = text && scale >= SMALLEST_READABLE_SCALE};
}

int ls_graph_draw(cairo_t *cr, const LsPicture *picture, const LsGraphLayout *layout,
                  const LsPalette *palette) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  g_autoptr(PangoLayout) text = ls_text_new();
  g_autoptr(GHashTable) traced = g_hash_table_new(NULL, NULL);
  Painter painter = painter_for(cr, text, palette);
  painter.traced = traced;
  if (painter.scale >= SMALLEST_CONNECTED_SCALE) {
    LS_EACH (group, layout->groups)
      if (group.frame.width > 0 && is_visible(&painter, group.frame))
        draw_group(&painter, group.frame);
    LsIntegers edges = ls_box_index_find(scratch, layout->edge_index, painter.visible);
    LS_EACH (edge, edges)
      draw_edge(&painter, &picture->edges.items[edge], &layout->edges.items[edge]);
  }
  for (int i = 0; painter.readable && i < picture->groups.len; i++)
    if (layout->groups.items[i].title.width > 0 &&
        is_visible(&painter, layout->groups.items[i].title))
      draw_group_title(&painter, &picture->groups.items[i], layout->groups.items[i].title);
  LsIntegers nodes = ls_box_index_find(scratch, layout->node_index, painter.visible);
  if (painter.scale < SMALLEST_SHAPED_SCALE) {
    draw_specks(&painter, picture, layout, nodes, FALSE);
    draw_specks(&painter, picture, layout, nodes, TRUE);
  } else {
    LS_EACH (node, nodes)
      draw_node(&painter, &picture->nodes.items[node], layout->nodes.items[node]);
  }
  return nodes.len;
}

void ls_graph_draw_ring(cairo_t *cr, LsShape shape, LsGraphBox box, guint32 colour) {
  Painter painter = painter_for(cr, NULL, NULL);
  if (!is_visible(&painter, box))
    return;
  double width = fmax(3, 2 / painter.scale);
  trace_shape(cr, shape, ls_graph_box_grown(cropped(&painter, box), width + 1));
  stroke(cr, colour, width, 0);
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
