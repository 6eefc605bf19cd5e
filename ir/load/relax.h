/* Printed modules that hold Relax functions. Each is read as an operator graph, from its syntax
 * alone, and a node that calls a TensorIR function names it as its kernel. */
#pragma once

#include "ir/load/load.h"
#include "ir/python/python.h"

typedef struct LsRelaxReader LsRelaxReader;
LsRelaxReader *ls_relax_reader_new(LsArena *arena);

/* Adds each Relax function in @suite to the graph, as a group. It raises only at a limit. */
void ls_relax_read(LsRelaxReader *self, LsPy *py, const LsSource *source, const LsPyNode *suite);

/* The graph with its @kernels; only those if there was no Relax function. */
LsSnapshot ls_relax_snapshot(const LsRelaxReader *self, const LsModule *kernels);

/* For a script, which has to be evaluated as a whole. */
gboolean ls_has_relax(const LsSource *source);
void ls_load_relax(LsTimeline *timeline, const LsSource *source, const LsLoadOptions *options);
