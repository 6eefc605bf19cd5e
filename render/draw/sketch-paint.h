/* Painting a sketch with Cairo. */
#pragma once

#include "render/tiles/sketch.h"

#include <cairo.h>

/* Paints no background. */
void ls_sketch_paint(cairo_t *cr, const LsSketch *sketch);
