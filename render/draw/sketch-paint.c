#include "render/draw/sketch-paint.h"

#include "render/diff/align.h"
#include "render/draw/draw.h"
#include "render/draw/text.h"

#include <math.h>

/* Shaping takes most of the time of a frame, and the next frame has nearly the same labels. */
#define MAX_KEPT_LABELS 2000

static void free_labels(void *labels) {
  g_hash_table_unref(labels);
}

static PangoLayout *label_of(const LsStroke *stroke) {
  static GPrivate kept = G_PRIVATE_INIT(free_labels);
  GHashTable *labels = g_private_get(&kept);
  if (!labels || g_hash_table_size(labels) > MAX_KEPT_LABELS) {
    labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref);
    g_private_replace(&kept, labels);
  }
  int size = pango_units_from_double(stroke->weight);
  g_autofree char *key = g_strdup_printf("%d %u %s", size, stroke->style, stroke->text);
  PangoLayout *label = g_hash_table_lookup(labels, key);
  if (label)
    return label;

  GHashTableIter others;
  g_hash_table_iter_init(&others, labels);
  label = g_hash_table_iter_next(&others, NULL, (void **)&label) ? pango_layout_copy(label)
                                                                 : ls_text_new();
  g_autoptr(PangoFontDescription) font = pango_font_description_new();
  pango_font_description_set_family_static(font,
                                           stroke->style & LS_TEXT_CODE ? "Monospace" : "Sans");
  pango_font_description_set_weight(font, stroke->style & LS_TEXT_BOLD ? PANGO_WEIGHT_BOLD
                                                                       : PANGO_WEIGHT_NORMAL);
  pango_font_description_set_absolute_size(font, size);
  pango_layout_set_font_description(label, font);
  pango_layout_set_single_paragraph_mode(label, TRUE);
  pango_layout_set_text(label, stroke->text, -1);
  g_hash_table_insert(labels, g_steal_pointer(&key), label);
  return label;
}

static void paint_text(cairo_t *cr, const LsStroke *stroke) {
  PangoLayout *label = label_of(stroke);
  LsGraphBox box = stroke->box, size = ls_text_measure(label, 0, 0);
  double along = stroke->style & LS_TEXT_CENTRED ? 0.5 : stroke->style & LS_TEXT_RIGHT ? 1 : 0;
  double baseline = round(box.y + box.height / 2 + LS_BASELINE_DROP * stroke->weight);
  cairo_move_to(cr, round(box.x + along * (box.width - size.width)), baseline);
  pango_cairo_show_layout_line(cr, pango_layout_get_line_readonly(label, 0));
  cairo_new_path(cr);
}

static void trace(cairo_t *cr, const LsStroke *stroke) {
  LsGraphBox box = stroke->box;
  LsGraphPoint corners[4];
  switch (ls_stroke_figure(stroke)) {
  case LS_STROKE_OUTLINE:
    box = ls_graph_box_grown(box, -stroke->weight / 2);
    G_GNUC_FALLTHROUGH;
  case LS_STROKE_FILL:
    cairo_rectangle(cr, box.x, box.y, box.width, box.height);
    break;
  case LS_STROKE_LINE:
    cairo_move_to(cr, box.x, box.y);
    cairo_rel_line_to(cr, box.width, box.height);
    break;
  case LS_STROKE_HATCH:
    for (int i = 0; ls_hatch_line(box, i, corners); i++) {
      cairo_move_to(cr, corners[0].x, corners[0].y);
      cairo_line_to(cr, corners[1].x, corners[1].y);
    }
    break;
  case LS_STROKE_CIRCLE:
    cairo_new_sub_path(cr);
    cairo_arc(cr, box.x + box.width / 2, box.y + box.height / 2, box.width / 2, 0, 2 * G_PI);
    cairo_close_path(cr);
    break;
  default:
    cairo_new_sub_path(cr);
    for (int i = 0, count = ls_stroke_corners(stroke, corners); i < count; i++)
      cairo_line_to(cr, corners[i].x, corners[i].y);
    cairo_close_path(cr);
  }
}

static void paint_strokes(cairo_t *cr, const LsSketch *sketch, int first, int end) {
  static const double dashes[] = {3, 2};
  cairo_save(cr);
  for (int i = first; i < end; i++) {
    const LsStroke *stroke = &sketch->strokes.items[i];
    if (i == first || stroke->colour != stroke[-1].colour ||
        stroke->transparency != stroke[-1].transparency)
      ls_cairo_set_colour(cr, stroke->colour, 1 - stroke->transparency);
    if (stroke->kind == LS_STROKE_TEXT) {
      paint_text(cr, stroke);
      continue;
    }
    trace(cr, stroke);
    if (stroke->weight == 0) {
      cairo_fill(cr);
      continue;
    }
    cairo_set_line_width(cr, stroke->weight);
    cairo_set_dash(cr, dashes, stroke->kind == LS_STROKE_DASHES ? G_N_ELEMENTS(dashes) : 0, 0);
    cairo_stroke(cr);
  }
  cairo_restore(cr);
}

void ls_sketch_paint(cairo_t *cr, const LsSketch *sketch) {
  paint_strokes(cr, sketch, 0, sketch->strokes.len);
}

static guint64 hash_still_part(const LsSketch *sketch, int pixel_ratio) {
  double size[] = {sketch->width, sketch->height, pixel_ratio};
  guint64 hash = ls_hash_bytes((const char *)size, sizeof size);
  for (int i = 0; i < sketch->n_still; i++) {
    const LsStroke *stroke = &sketch->strokes.items[i];
    LsGraphBox box = stroke->box;
    double looks[] = {box.x,        box.y,          box.width,      box.height,
                      stroke->kind, stroke->colour, stroke->weight, stroke->transparency,
                      stroke->style};
    hash = ls_mix(hash, ls_hash_bytes((const char *)looks, sizeof looks));
    hash = ls_mix(hash, stroke->text ? g_str_hash(stroke->text) : 0);
  }
  return hash;
}

static cairo_surface_t *paint_still_part(const LsSketch *sketch, int pixel_ratio) {
  cairo_surface_t *image =
      cairo_image_surface_create(CAIRO_FORMAT_ARGB32, (int)ceil(sketch->width) * pixel_ratio,
                                 (int)ceil(sketch->height) * pixel_ratio);
  cairo_surface_set_device_scale(image, pixel_ratio, pixel_ratio);
  cairo_t *cr = cairo_create(image);
  paint_strokes(cr, sketch, 0, sketch->n_still);
  cairo_destroy(cr);
  return image;
}

void ls_sketch_repaint(cairo_t *cr, const LsSketch *sketch, LsBackdrop *backdrop, int pixel_ratio) {
  guint64 hash = hash_still_part(sketch, pixel_ratio);
  if (!backdrop->image || hash != backdrop->hash) {
    ls_backdrop_clear(backdrop);
    *backdrop = (LsBackdrop){paint_still_part(sketch, pixel_ratio), hash};
  }
  cairo_set_source_surface(cr, backdrop->image, 0, 0);
  cairo_paint(cr);
  paint_strokes(cr, sketch, sketch->n_still, sketch->strokes.len);
}

void ls_backdrop_clear(LsBackdrop *backdrop) {
  g_clear_pointer(&backdrop->image, cairo_surface_destroy);
}
