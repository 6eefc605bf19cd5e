/* Writing a sketch to a file. PNG and PDF go by way of the layout
 * helper (render/graph/helper.h). */
#pragma once

#include "render/tiles/sketch.h"

#include <gio/gio.h>

/* "svg", "png" or "pdf", by the ending of @path; NULL with @error set for any other. */
const char *ls_sketch_format_of(const char *path, GError **error);

/* Writes the file whole or not at all. It blocks, and is safe from any thread. */
gboolean ls_sketch_export(const LsSketch *sketch, const char *path, GCancellable *cancellable,
                          GError **error);
