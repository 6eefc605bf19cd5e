/* Painting a sketch with Cairo. */
#pragma once

#include "render/tiles/sketch.h"

#include <cairo.h>

/* Paints no background. */
void ls_sketch_paint(cairo_t *cr, const LsSketch *sketch);

/* The still part of the last sketch, as pixels. It starts as `{0}`. */
typedef struct {
  cairo_surface_t *image;
  guint64 hash;
} LsBackdrop;

/* The same, for one of a series on a screen. */
void ls_sketch_repaint(cairo_t *cr, const LsSketch *sketch, LsBackdrop *backdrop, int pixel_ratio);
void ls_backdrop_clear(LsBackdrop *backdrop);
