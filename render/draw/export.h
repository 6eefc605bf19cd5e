/* A picture with its legend, or a sketch, as the contents of a file. */
#pragma once

#include "render/draw/draw.h"
#include "render/draw/sketch-paint.h"

/* @format is "svg", "pdf" or "png". NULL with @error set if Cairo fails. */
GBytes *ls_graph_render(const LsPicture *picture, const LsGraphLayout *layout, const char *format,
                        const LsPalette *palette, GError **error);
GBytes *ls_sketch_render(const LsSketch *sketch, const char *format, GError **error);
