/* Readers of the graphs that CANN dumps. They were written from a description of the formats, so
 * they keep whatever they do not know as attributes instead of refusing it. */
#pragma once

#include "ir/core/diag.h"
#include "ir/graph/op-graph.h"

/* Each returns NULL if nothing could be read, and then adds an error to @diags. It may add one
 * for a file that is cut short too. */

/* `ascgraph_*.txt`, in all three generations. */
gboolean ls_is_ascgraph(const LsSource *source);
const LsOpGraph *ls_read_ascgraph(LsArena *arena, const LsSource *source, LsDiags *diags);

/* `ge_onnx_*.pbtxt` and `ge_proto_*.txt`. */
gboolean ls_is_ge_graph(const LsSource *source);
const LsOpGraph *ls_read_ge_graph(LsArena *arena, const LsSource *source, LsDiags *diags);
