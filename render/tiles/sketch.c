#include "render/tiles/sketch.h"

#include <math.h>
#include <string.h>

#define HATCH_SPACING 5.0

#define STROKE_TYPE "(u(dddd)uddmsu)"
#define SKETCH_TYPE "(ddua" STROKE_TYPE ")"

LsSketch *ls_sketch_new(LsArena *arena, double width, double height, guint32 background) {
  LsSketch *sketch = ls_new(arena, LsSketch);
  *sketch = (LsSketch){
      .arena = arena, .title = "", .width = width, .height = height, .background = background};
  return sketch;
}

void ls_sketch_add(LsSketch *sketch, LsStroke stroke) {
  ls_list_push(sketch->arena, &sketch->strokes, stroke);
}

void ls_sketch_fill(LsSketch *sketch, LsGraphBox box, guint32 colour) {
  if (box.width > 0 && box.height > 0)
    ls_sketch_add(sketch, (LsStroke){.kind = LS_STROKE_FILL, .box = box, .colour = colour});
}

/* In ems, after DejaVu Sans, which is among the widest of the usual fonts. */
static double letter_width(gunichar letter, guint style) {
  if (g_unichar_iswide(letter))
    return 1;
  if (style & LS_TEXT_CODE)
    return 0.61;
  double width = 0.63;
  if (letter < 128 && strchr(" .,:;'[]()fijlrtI", (int)letter))
    width = 0.35;
  else if (letter > 127 || g_ascii_isupper(letter) || strchr("mw=%", (int)letter))
    width = 0.83;
  return style & LS_TEXT_BOLD ? width * 1.13 : width;
}

double ls_sketch_text_width(const char *text, double size, guint style) {
  double ems = 0;
  for (const char *at = text; *at; at = g_utf8_next_char(at))
    ems += letter_width(g_utf8_get_char(at), style);
  return ceil(ems * size);
}

static const char *shortened(LsArena *arena, const char *text, double ems, guint style) {
  const char *end = text;
  ems -= letter_width(0x2026, style);
  while (*end && (ems -= letter_width(g_utf8_get_char(end), style)) >= 0)
    end = g_utf8_next_char(end);
  return ls_format(arena, "%.*s…", (int)(end - text), text);
}

double ls_sketch_text(LsSketch *sketch, LsGraphBox box, const char *text, double size, guint style,
                      guint32 colour) {
  double width = ls_sketch_text_width(text, size, style);
  if (width > box.width && box.width < 2 * size)
    return 0;
  if (width > box.width)
    text = shortened(sketch->arena, text, box.width / size, style);
  ls_sketch_add(sketch, (LsStroke){LS_STROKE_TEXT, box, colour, size, 0, text, style});
  return fmin(width, box.width);
}

LsStrokeKind ls_stroke_figure(const LsStroke *stroke) {
  if (stroke->kind != LS_STROKE_DASHES)
    return stroke->kind;
  return stroke->box.width == 0 || stroke->box.height == 0 ? LS_STROKE_LINE : LS_STROKE_OUTLINE;
}

gboolean ls_hatch_line(LsGraphBox box, int index, LsGraphPoint ends[2]) {
  double right = box.x + box.width, bottom = box.y + box.height;
  double sum = (ceil((box.x + box.y) / HATCH_SPACING) + index) * HATCH_SPACING; /* of x and y */
  double from = fmax(box.x, sum - bottom), to = fmin(right, sum - box.y);
  ends[0] = (LsGraphPoint){from, sum - from};
  ends[1] = (LsGraphPoint){to, sum - to};
  return sum < right + bottom;
}

int ls_stroke_corners(const LsStroke *stroke, LsGraphPoint corners[4]) {
  LsGraphBox box = stroke->box;
  gboolean is_diamond = stroke->kind == LS_STROKE_DIAMOND;
  double waist = box.y + (is_diamond ? box.height / 2 : box.height);
  corners[0] = (LsGraphPoint){box.x, waist};
  corners[1] = (LsGraphPoint){box.x + box.width / 2, box.y};
  corners[2] = (LsGraphPoint){box.x + box.width, waist};
  corners[3] = (LsGraphPoint){box.x + box.width / 2, box.y + box.height};
  return is_diamond ? 4 : 3;
}

GBytes *ls_sketch_to_bytes(const LsSketch *sketch) {
  GVariantBuilder strokes;
  g_variant_builder_init(&strokes, G_VARIANT_TYPE("a" STROKE_TYPE));
  LS_EACH (stroke, sketch->strokes)
    g_variant_builder_add(&strokes, STROKE_TYPE, stroke.kind, stroke.box.x, stroke.box.y,
                          stroke.box.width, stroke.box.height, stroke.colour, stroke.weight,
                          stroke.transparency, stroke.text, stroke.style);
  g_autoptr(GVariant) value = g_variant_ref_sink(
      g_variant_new(SKETCH_TYPE, sketch->width, sketch->height, sketch->background, &strokes));
  return g_variant_get_data_as_bytes(value);
}

LsSketch *ls_sketch_from_bytes(LsArena *arena, GBytes *bytes) {
  g_autoptr(GVariant) value =
      g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(SKETCH_TYPE), bytes, FALSE));
  if (!g_variant_is_normal_form(value))
    return NULL;
  LsSketch *sketch = ls_sketch_new(arena, 0, 0, 0);
  g_autoptr(GVariantIter) strokes = NULL;
  g_variant_get(value, SKETCH_TYPE, &sketch->width, &sketch->height, &sketch->background, &strokes);
  LsStroke stroke;
  while (g_variant_iter_next(strokes, "(u(dddd)uddm&su)", &stroke.kind, &stroke.box.x,
                             &stroke.box.y, &stroke.box.width, &stroke.box.height, &stroke.colour,
                             &stroke.weight, &stroke.transparency, &stroke.text, &stroke.style)) {
    if (stroke.kind > LS_STROKE_TEXT || (stroke.kind == LS_STROKE_TEXT && !stroke.text))
      return NULL;
    stroke.text = ls_strdup(arena, stroke.text);
    ls_sketch_add(sketch, stroke);
  }
  return sketch->width > 0 && sketch->height > 0 ? sketch : NULL;
}

guint32 ls_colour_mix(guint32 a, guint32 b, double share) {
  guint32 mixed = 0;
  for (int shift = 0; shift < 24; shift += 8)
    mixed |= (guint32)lround((a >> shift & 0xff) * (1 - share) + (b >> shift & 0xff) * share)
             << shift;
  return mixed;
}
