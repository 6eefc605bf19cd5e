/* A sketch as SVG. It uses no ids, so that several can stand in one page. */
#include "render/tiles/sketch.h"

#include <math.h>

/* Appends @format, with each `#` replaced by a number, whatever the locale. */
static void append(GString *svg, const char *format, const double *numbers) {
  for (const char *at = format; *at; at++) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (*at == '#')
      g_string_append(svg,
                      g_ascii_formatd(digits, sizeof digits, "%g", round(*numbers++ * 100) / 100));
    else
      g_string_append_c(svg, *at);
  }
}

#define APPEND(svg, format, ...) append((svg), (format), (const double[]){__VA_ARGS__})

static void append_escaped(GString *svg, const char *text) {
  g_autofree char *shown = g_strdup(text);
  for (char *at = shown; *at; at++)
    if (g_ascii_iscntrl(*at)) /* XML has no way to write most of them */
      *at = ' ';
  g_autofree char *escaped = g_markup_escape_text(shown, -1);
  g_string_append(svg, escaped);
}

static void append_shape(GString *svg, const LsStroke *stroke) {
  LsGraphBox box = stroke->box;
  LsGraphPoint corners[4];
  double radius = box.width / 2;
  switch (ls_stroke_figure(stroke)) {
  case LS_STROKE_OUTLINE:
    box = ls_graph_box_grown(box, -stroke->weight / 2);
    G_GNUC_FALLTHROUGH;
  case LS_STROKE_FILL:
    APPEND(svg, "M# #h#v#h#z", box.x, box.y, box.width, box.height, -box.width);
    break;
  case LS_STROKE_LINE:
    APPEND(svg, "M# #l# #", box.x, box.y, box.width, box.height);
    break;
  case LS_STROKE_HATCH:
    for (int i = 0; ls_hatch_line(box, i, corners); i++)
      APPEND(svg, "M# #L# #", corners[0].x, corners[0].y, corners[1].x, corners[1].y);
    break;
  case LS_STROKE_CIRCLE:
    APPEND(svg, "M# #a# # 0 1 0 # 0a# # 0 1 0 # 0z", box.x, box.y + radius, radius, radius,
           box.width, radius, radius, -box.width);
    break;
  default:
    for (int i = 0, count = ls_stroke_corners(stroke, corners); i < count; i++)
      APPEND(svg, i == 0 ? "M# #" : "L# #", corners[i].x, corners[i].y);
    g_string_append_c(svg, 'z');
  }
}

static void append_paint(GString *svg, const LsStroke *stroke) {
  if (stroke->weight == 0) {
    g_string_append_printf(svg, " fill=\"#%06x\"", stroke->colour);
  } else {
    g_string_append_printf(svg, " fill=\"none\" stroke=\"#%06x\"", stroke->colour);
    APPEND(svg, " stroke-width=\"#\"", stroke->weight);
  }
  if (stroke->kind == LS_STROKE_DASHES)
    g_string_append(svg, " stroke-dasharray=\"3 2\"");
  if (stroke->transparency > 0)
    APPEND(svg, " opacity=\"#\"", 1 - stroke->transparency);
}

static void append_text(GString *svg, const LsStroke *stroke) {
  LsGraphBox box = stroke->box;
  double along = stroke->style & LS_TEXT_CENTRED ? 0.5 : stroke->style & LS_TEXT_RIGHT ? 1 : 0;
  APPEND(svg, "<text x=\"#\" y=\"#\" font-size=\"#\"", box.x + along * box.width,
         box.y + box.height / 2 + LS_BASELINE_DROP * stroke->weight, stroke->weight);
  g_string_append_printf(svg, " fill=\"#%06x\"", stroke->colour);
  if (along > 0)
    g_string_append_printf(svg, " text-anchor=\"%s\"", along == 1 ? "end" : "middle");
  if (stroke->style & LS_TEXT_BOLD)
    g_string_append(svg, " font-weight=\"bold\"");
  if (stroke->style & LS_TEXT_CODE)
    g_string_append(svg, " font-family=\"monospace\"");
  g_string_append_c(svg, '>');
  append_escaped(svg, stroke->text);
  g_string_append(svg, "</text>\n");
}

static gboolean share_a_path(const LsStroke *a, const LsStroke *b) {
  return a->kind == b->kind && a->colour == b->colour && a->weight == b->weight &&
         a->transparency == b->transparency;
}

const char *ls_sketch_to_svg(LsArena *arena, const LsSketch *sketch) {
  g_autoptr(GString) svg = g_string_new("<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\"");
  APPEND(svg, " width=\"#\" height=\"#\" viewBox=\"0 0 # #\" font-family=\"sans-serif\">\n<title>",
         sketch->width, sketch->height, sketch->width, sketch->height);
  append_escaped(svg, sketch->title);
  g_string_append_printf(svg, "</title>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#%06x\"/>\n",
                         sketch->background);
  const LsStroke *strokes = sketch->strokes.items;
  for (int i = 0; i < sketch->strokes.len; i++) {
    if (strokes[i].kind == LS_STROKE_TEXT) {
      append_text(svg, &strokes[i]);
      continue;
    }
    g_string_append(svg, "<path d=\"");
    append_shape(svg, &strokes[i]);
    while (i + 1 < sketch->strokes.len && share_a_path(&strokes[i], &strokes[i + 1]))
      append_shape(svg, &strokes[++i]);
    g_string_append_c(svg, '"');
    append_paint(svg, &strokes[i]);
    g_string_append(svg, "/>\n");
  }
  g_string_append(svg, "</svg>\n");
  return ls_strndup(arena, svg->str, svg->len);
}
