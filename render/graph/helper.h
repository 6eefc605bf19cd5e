/* Laying a picture out and exporting it, by way of the `loopscope-layout` process.
 *
 * Graphviz is not thread-safe, cannot be cancelled, changes the locale and leaks, so it gets a
 * process that can be killed. That also spares the command line from loading Cairo and Pango.
 * The helper is looked for at $LOOPSCOPE_LAYOUT, then beside the running program.
 *
 * These calls block, and are safe from any thread. */
#pragma once

#include "render/graph/layout.h"

#include <gio/gio.h>

/* `{0}` and NULL give the defaults. */
typedef struct {
  gboolean dark;  /* for an export */
  int timeout_ms; /* a minute */
  GCancellable *cancellable;
} LsGraphOptions;

/* NULL with @error set if the helper is missing, dies, runs out of time or is cancelled. */
LsGraphLayout *ls_graph_lay_out(LsArena *arena, const LsPicture *picture,
                                const LsGraphOptions *options, GError **error);

/* A "png" or "pdf" file of a sketch, which is given as ls_sketch_to_bytes() writes it. */
GBytes *ls_helper_paint(GBytes *sketch, const char *format, GCancellable *cancellable,
                        GError **error);

/* "svg", "png", "pdf" or "dot", by the ending of @path; NULL with @error set for any other. */
const char *ls_graph_format_of(const char *path, GError **error);

/* Writes the file at @path, whole or not at all, in the format that its ending names. */
gboolean ls_graph_export(const LsPicture *picture, const char *path, const LsGraphOptions *options,
                         GError **error);
