#include "app/gui/diff/diff-paint.h"

#include "app/gui/document/selection.h"
#include "app/gui/support.h"
#include "render/diff/search.h"
#include "render/draw/draw.h"

#include <math.h>
#include <string.h>

#define RIBBON_WIDTH 30
#define SIGN_COLUMNS 3
#define MAX_KEPT_LAYOUTS 1000

typedef struct {
  const LsDiffScene *scene;
  GtkSnapshot *snapshot;
  PangoContext *fonts;
  GHashTable *layouts;
  const LsPalette *palette;
  gboolean dark;
} Painter;

/* For light and for dark; 0 is the colour of plain text. */
static const guint32 token_colours[][2] = {
    [LS_TOKEN_KEYWORD] = {0xc64600, 0xffa348}, [LS_TOKEN_BUILTIN] = {0x1a5fb4, 0x78aeed},
    [LS_TOKEN_BLOCK] = {0x17706a, 0x5bc8af},   [LS_TOKEN_STRING] = {0x17706a, 0x5bc8af},
    [LS_TOKEN_NUMBER] = {0x4e57ba, 0xa9b1f5},  [LS_TOKEN_COMMENT] = {0x77767b, 0x9a9996},
};

static double pane_width(const LsDiffScene *scene) {
  return scene->n_panes == 1 ? scene->width : floor((scene->width - RIBBON_WIDTH) / 2.0);
}

static double gutter_width(const LsDiffScene *scene) {
  return round((1 + scene->digits + SIGN_COLUMNS) * scene->char_width);
}

double ls_diff_scene_pane_x(const LsDiffScene *scene, int pane) {
  return pane * (pane_width(scene) + RIBBON_WIDTH);
}

double ls_diff_scene_text_x(const LsDiffScene *scene, int pane) {
  return ls_diff_scene_pane_x(scene, pane) + gutter_width(scene);
}

int ls_diff_scene_columns(const LsDiffScene *scene) {
  return (pane_width(scene) - gutter_width(scene)) / scene->char_width - 1;
}

static double strip_top(const LsDiffScene *scene, int strip) {
  return (double)strip * scene->strip_height - scene->scroll;
}

static void fill(const Painter *painter, double x, double y, double width, GdkRGBA colour) {
  gtk_snapshot_append_color(painter->snapshot, &colour,
                            &GRAPHENE_RECT_INIT(x, y, width, painter->scene->strip_height));
}

static PangoLayout *keep_layout(const Painter *painter, const char *key, const char *text,
                                int length) {
  PangoLayout *layout = pango_layout_new(painter->fonts);
  pango_layout_set_text(layout, text, length);
  g_hash_table_insert(painter->layouts, g_strdup(key), layout);
  return layout;
}

static void paint_layout(const Painter *painter, PangoLayout *layout, double x, double y,
                         GdkRGBA colour) {
  int height;
  pango_layout_get_pixel_size(layout, NULL, &height);
  y += floor((painter->scene->strip_height - height) / 2.0);
  gtk_snapshot_save(painter->snapshot);
  gtk_snapshot_translate(painter->snapshot, &GRAPHENE_POINT_INIT(round(x), y));
  gtk_snapshot_append_layout(painter->snapshot, layout, &colour);
  gtk_snapshot_restore(painter->snapshot);
}

static void paint_text(const Painter *painter, double x, double y, const char *text, int length,
                       GdkRGBA colour) {
  g_autofree char *key = g_strdup_printf(":%.*s", length, text);
  PangoLayout *layout = g_hash_table_lookup(painter->layouts, key);
  paint_layout(painter, layout ? layout : keep_layout(painter, key, text, length), x, y, colour);
}

/* A changed line is a removal on its old side and an addition on its new one. */
static LsGraphMark mark_of(const LsDiffRow *row, const LsDiffSide *side) {
  if (row->change == LS_CHANGE_NONE)
    return LS_GRAPH_MARK_NONE;
  if (row->change == LS_CHANGE_MOVED)
    return LS_GRAPH_MARK_MOVED;
  return side == &row->before ? LS_GRAPH_MARK_REMOVED : LS_GRAPH_MARK_ADDED;
}

static void add_attribute(PangoAttrList *list, PangoAttribute *attribute, LsToken token,
                          LsSlice slice) {
  attribute->start_index = MAX(token.start - slice.start, 0);
  attribute->end_index = token.end - slice.start;
  pango_attr_list_insert(list, attribute);
}

static void colour_token(const Painter *painter, PangoAttrList *list, LsToken token,
                         LsSlice slice) {
  guint32 colour = token_colours[token.kind][painter->dark];
  if (colour)
    add_attribute(list,
                  pango_attr_foreground_new((colour >> 16) * 257, (colour >> 8 & 0xff) * 257,
                                            (colour & 0xff) * 257),
                  token, slice);
  if (token.kind == LS_TOKEN_BLOCK || token.kind == LS_TOKEN_FUNCTION ||
      token.kind == LS_TOKEN_BUFFER)
    add_attribute(list, pango_attr_weight_new(PANGO_WEIGHT_BOLD), token, slice);
}

static PangoLayout *layout_of_code(const Painter *painter, const char *line, LsSlice slice,
                                   LsTokens tokens) {
  g_autoptr(GString) key = g_string_new(painter->dark ? "dark" : "light");
  LS_EACH (token, tokens)
    g_string_append_printf(key, " %d %d %d", token.kind, token.start - slice.start,
                           token.end - slice.start);
  g_string_append_c(key, ':');
  g_string_append_len(key, line + slice.start, slice.end - slice.start);
  PangoLayout *layout = g_hash_table_lookup(painter->layouts, key->str);
  if (layout)
    return layout;
  layout = keep_layout(painter, key->str, line + slice.start, slice.end - slice.start);
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
  LS_EACH (token, tokens)
    colour_token(painter, attributes, token, slice);
  pango_layout_set_attributes(layout, attributes);
  return layout;
}

/* Bytes [@start, @end) of the line, as far as they are in the slice that the layout holds. */
static graphene_rect_t extent_of(const Painter *painter, PangoLayout *layout, LsSlice slice,
                                 int start, int end, double x, double y) {
  PangoRectangle from, to;
  pango_layout_index_to_pos(layout, MAX(start, slice.start) - slice.start, &from);
  pango_layout_index_to_pos(layout, MIN(end, slice.end) - slice.start, &to);
  return GRAPHENE_RECT_INIT(round(x + pango_units_to_double(from.x)), y + 1,
                            round(pango_units_to_double(to.x - from.x)),
                            painter->scene->strip_height - 2);
}

static void outline(const Painter *painter, graphene_rect_t bounds) {
  GdkRGBA colour = ls_rgba(painter->palette->selection, 1);
  GskRoundedRect shape;
  graphene_rect_inset(&bounds, -2, 0);
  gsk_rounded_rect_init_from_rect(&shape, &bounds, 4);
  gtk_snapshot_append_border(painter->snapshot, &shape, (float[]){1, 1, 1, 1},
                             (GdkRGBA[]){colour, colour, colour, colour});
}

static gboolean is_selected(const LsDiffScene *scene, LsToken token) {
  return token.node && ls_ids_contain(scene->selected, token.node);
}

static void paint_matches(const Painter *painter, PangoLayout *layout, const char *text,
                          LsSlice slice, double x, double y) {
  const char *wanted = painter->scene->wanted;
  GdkRGBA tint = ls_rgba(painter->palette->found, 0.55f);
  for (const char *at = text; wanted && (at = ls_text_find(at, wanted)) && at < text + slice.end;
       at += strlen(wanted)) {
    int start = at - text, end = start + strlen(wanted);
    if (end <= slice.start)
      continue;
    graphene_rect_t bounds = extent_of(painter, layout, slice, start, end, x, y);
    gtk_snapshot_append_color(painter->snapshot, &tint, &bounds);
  }
}

static void paint_code(const Painter *painter, const LsDiffSide *side, LsSlice slice,
                       guint32 mark_colour, double x, double y) {
  LsTokens tokens = side->line->tokens;
  int first = 0;
  while (first < tokens.len && tokens.items[first].end <= slice.start)
    first++;
  int last = first;
  while (last < tokens.len && tokens.items[last].start < slice.end)
    last++;
  PangoLayout *layout =
      layout_of_code(painter, side->line->text, slice, ls_list_slice(tokens, first, last));

  GdkRGBA tint = ls_rgba(mark_colour, painter->dark ? 0.28f : 0.24f);
  for (int i = first; i < last; i++) {
    LsToken token = tokens.items[i];
    if (side->marked && side->marked[i]) {
      int end = i + 1 < last && side->marked[i + 1] ? tokens.items[i + 1].start : token.end;
      graphene_rect_t bounds = extent_of(painter, layout, slice, token.start, end, x, y);
      gtk_snapshot_append_color(painter->snapshot, &tint, &bounds);
    }
    if (is_selected(painter->scene, token))
      outline(painter, extent_of(painter, layout, slice, token.start, token.end, x, y));
  }
  paint_matches(painter, layout, side->line->text, slice, x, y);
  paint_layout(painter, layout, x, y, ls_rgba(painter->palette->text, 1));
}

static void paint_gutter(const Painter *painter, const LsDiffRow *row, const LsDiffSide *side,
                         double x, double y) {
  const LsDiffScene *scene = painter->scene;
  char number[16];
  g_snprintf(number, sizeof number, " %*d", scene->digits, side->number);
  paint_text(painter, x, y, number, -1, ls_rgba(painter->palette->quiet_text, 0.7f));
  LsGraphMark mark = mark_of(row, side);
  gboolean is_edit = row->change == LS_CHANGE_CHANGED && scene->n_panes == 2;
  paint_text(painter, x + (scene->digits + 2) * scene->char_width, y,
             ls_graph_mark_sign(is_edit ? LS_GRAPH_MARK_CHANGED : mark), -1,
             ls_rgba(painter->palette->marks[mark], 1));
}

static gboolean defines_selected(const LsDiffScene *scene, const LsLine *line) {
  LS_EACH (id, scene->selected)
    if (ls_line_defines(line, id))
      return TRUE;
  return FALSE;
}

static void paint_side(const Painter *painter, const LsStrip *strip, int pane, double y) {
  const LsDiffScene *scene = painter->scene;
  const LsPalette *palette = painter->palette;
  const LsDiffRow *row = &scene->rows.items[strip->row];
  const LsDiffSide *side = ls_row_side(row, pane, scene->n_panes);
  double left = ls_diff_scene_pane_x(scene, pane), x = ls_diff_scene_text_x(scene, pane);
  if (!side->line) {
    fill(painter, left, y, pane_width(scene), ls_rgba(palette->line, 0.07f));
    return;
  }
  LsGraphMark mark = mark_of(row, side);
  if (mark != LS_GRAPH_MARK_NONE)
    fill(painter, left, y, pane_width(scene), ls_rgba(palette->marks[mark], 0.10f));
  if (defines_selected(scene, side->line))
    fill(painter, left, y, 4, ls_rgba(palette->selection, 1));
  if (strip->is_first)
    paint_gutter(painter, row, side, left, y);

  LsSlice slice = strip->slices[pane];
  int depth = MIN(side->line->indent * LS_STRIP_INDENT, slice.column);
  for (int column = 0; column < depth; column += LS_STRIP_INDENT)
    fill(painter, round(x + column * scene->char_width), y, 1, ls_rgba(palette->line, 0.2f));
  paint_code(painter, side, slice, palette->marks[mark], x + slice.column * scene->char_width, y);
}

static void paint_fold(const Painter *painter, const LsStrip *strip, double y) {
  const LsDiffScene *scene = painter->scene;
  fill(painter, 0, y, scene->width, ls_rgba(painter->palette->selection, 0.09f));
  paint_text(painter, ls_diff_scene_text_x(scene, 0), y, strip->text, -1,
             ls_rgba(painter->palette->quiet_text, 1));
}

static void paint_label(const Painter *painter, const LsStrip *strip, double y) {
  const LsDiffScene *scene = painter->scene;
  int pane = scene->n_panes - 1;
  LsSlice slice = strip->slices[pane];
  double left = ls_diff_scene_pane_x(scene, pane);
  fill(painter, left, y, pane_width(scene), ls_rgba(painter->palette->fault, 0.10f));
  fill(painter, left, y, 4, ls_rgba(painter->palette->fault, 1));
  paint_text(painter, ls_diff_scene_text_x(scene, pane) + slice.column * scene->char_width, y,
             strip->text + slice.start, slice.end - slice.start,
             ls_rgba(painter->palette->marks[LS_GRAPH_MARK_REMOVED], 1));
}

static void paint_pick(const Painter *painter, const LsStrip *strip, double y) {
  const LsDiffScene *scene = painter->scene;
  gboolean is_shown =
      scene->shows_cursor || scene->anchor != scene->cursor || scene->cursor == scene->match;
  if (is_shown && strip->row >= MIN(scene->anchor, scene->cursor) &&
      strip->row <= MAX(scene->anchor, scene->cursor))
    fill(painter, ls_diff_scene_pane_x(scene, scene->cursor_pane), y, pane_width(scene),
         ls_rgba(painter->palette->selection, 0.2f));
}

static void paint_strip(const Painter *painter, const LsStrip *strip, double y) {
  switch (strip->kind) {
  case LS_STRIP_CODE:
    for (int pane = 0; pane < painter->scene->n_panes; pane++)
      paint_side(painter, strip, pane, y);
    break;
  case LS_STRIP_FOLD:
    paint_fold(painter, strip, y);
    break;
  case LS_STRIP_LABEL:
    paint_label(painter, strip, y);
    break;
  }
  paint_pick(painter, strip, y);
}

/* A band from where row @from was to where it is now, at row @to. */
static void trace_ribbon(const LsDiffScene *scene, cairo_t *cr, int from, int to) {
  const int *starts = scene->strips.starts;
  double old_top = strip_top(scene, starts[from]), old_end = strip_top(scene, starts[from + 1]);
  double new_top = strip_top(scene, starts[to]), new_end = strip_top(scene, starts[to + 1]);
  if (MAX(old_end, new_end) < 0 || MIN(old_top, new_top) > scene->height)
    return;
  double left = pane_width(scene), right = left + RIBBON_WIDTH, middle = (left + right) / 2;
  cairo_move_to(cr, left, old_top);
  cairo_curve_to(cr, middle, old_top, middle, new_top, right, new_top);
  cairo_line_to(cr, right, new_end);
  cairo_curve_to(cr, middle, new_end, middle, old_end, left, old_end);
  cairo_close_path(cr);
}

static void paint_ribbons(const Painter *painter) {
  const LsDiffScene *scene = painter->scene;
  cairo_t *cr = gtk_snapshot_append_cairo(
      painter->snapshot, &GRAPHENE_RECT_INIT(pane_width(scene), 0, RIBBON_WIDTH, scene->height));
  cairo_rectangle(cr, pane_width(scene), 0, 1, scene->height);
  cairo_rectangle(cr, pane_width(scene) + RIBBON_WIDTH - 1, 0, 1, scene->height);
  ls_cairo_set_colour(cr, painter->palette->line, 0.2);
  cairo_fill(cr);
  for (int i = 0; i < scene->rows.len; i++) {
    const LsDiffRow *row = &scene->rows.items[i];
    if (row->change == LS_CHANGE_MOVED && row->before.line)
      trace_ribbon(scene, cr, i, row->partner >= 0 ? row->partner : i);
  }
  ls_cairo_set_colour(cr, painter->palette->marks[LS_GRAPH_MARK_MOVED], 0.3);
  cairo_fill(cr);
  cairo_destroy(cr);
}

void ls_diff_scene_paint(const LsDiffScene *scene, GtkSnapshot *snapshot, PangoContext *fonts,
                         GHashTable *layouts) {
  if (g_hash_table_size(layouts) > MAX_KEPT_LAYOUTS)
    g_hash_table_remove_all(layouts);
  Painter painter = {scene, snapshot, fonts, layouts, ls_palette(ls_is_dark()), ls_is_dark()};
  if (scene->n_panes == 2)
    paint_ribbons(&painter);
  for (int i = scene->scroll / scene->strip_height;
       i < scene->strips.strips.len && strip_top(scene, i) < scene->height; i++)
    paint_strip(&painter, &scene->strips.strips.items[i], strip_top(scene, i));
}
