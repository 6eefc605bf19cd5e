/* A sketch is a finished drawing, as a list of strokes. It needs no Cairo, so the command line can
 * make one and write it as SVG; render/draw/sketch-paint.h paints it for the window and for PNG. */
#pragma once

#include "render/graph/layout.h"

typedef enum {
  LS_STROKE_FILL,
  LS_STROKE_OUTLINE, /* just inside the box */
  LS_STROKE_DASHES,  /* an outline; or a line, if the box has no width or no height */
  LS_STROKE_HATCH,
  LS_STROKE_LINE, /* from the box's origin to its far corner */
  /* Shapes that fit the box. They are filled if the weight is 0. */
  LS_STROKE_CIRCLE,
  LS_STROKE_DIAMOND,
  LS_STROKE_TRIANGLE,
  LS_STROKE_TEXT, /* one line, cut to the box's width; the weight is its size */
} LsStrokeKind;

typedef enum {
  LS_TEXT_CENTRED = 1 << 0,
  LS_TEXT_RIGHT = 1 << 1,
  LS_TEXT_BOLD = 1 << 2,
  LS_TEXT_CODE = 1 << 3,
} LsTextStyle;

typedef struct {
  LsStrokeKind kind;
  LsGraphBox box;
  guint32 colour;
  double weight;
  double transparency;
  const char *text;
  guint style; /* of LsTextStyle */
} LsStroke;

typedef struct {
  LsArena *arena;
  const char *title; /* what it shows, for those who cannot see it */
  double width, height;
  guint32 background;
  LS_LIST(LsStroke) strokes;
  int n_still; /* of the first strokes, which the next sketch of the kind is likely to have too */
} LsSketch;

/* How far the baseline of a text lies below the middle of its box, in ems. */
#define LS_BASELINE_DROP 0.35

LsSketch *ls_sketch_new(LsArena *arena, double width, double height, guint32 background);
void ls_sketch_add(LsSketch *sketch, LsStroke stroke);
void ls_sketch_fill(LsSketch *sketch, LsGraphBox box, guint32 colour);

/* @text is centred on the height of @box. Returns about how wide it is. */
double ls_sketch_text(LsSketch *sketch, LsGraphBox box, const char *text, double size, guint style,
                      guint32 colour);

/* An estimate that errs on the wide side, since no font is at hand. */
double ls_sketch_text_width(const char *text, double size, guint style);

/* The kind of @stroke, with dashes taken as the line or the outline that they follow. */
LsStrokeKind ls_stroke_figure(const LsStroke *stroke);

/* The ends of line number @index of a hatch over @box; FALSE past the last. The lines of
 * neighbouring hatches join up. */
gboolean ls_hatch_line(LsGraphBox box, int index, LsGraphPoint ends[2]);

/* The corners of a diamond or a triangle. Returns their number. */
int ls_stroke_corners(const LsStroke *stroke, LsGraphPoint corners[4]);

/* An `<svg>` element, which is a whole file too. Its text stays text. */
const char *ls_sketch_to_svg(LsArena *arena, const LsSketch *sketch);

/* For the way to the layout helper. Reading gives NULL if the bytes are no sketch. */
GBytes *ls_sketch_to_bytes(const LsSketch *sketch);
LsSketch *ls_sketch_from_bytes(LsArena *arena, GBytes *bytes);

/* @share of the way from @a to @b. */
guint32 ls_colour_mix(guint32 a, guint32 b, double share);
