/* Graphs as one loop function. Both raise in the assembly's evaluator. */
#pragma once

#include "ir/compile/input/assembly.h"
#include "ir/timeline/timeline.h"

/* The Relax function @name, or by default the entry, with the kernels that it calls written out. */
const LsFunc *ls_assemble_relax(LsAssembly *assembly, const LsSnapshot *snapshot, const char *name);

/* Whether @graph names its tensors' axes, as an AscGraph does and an outer graph does not. */
gboolean ls_graph_has_axes(const LsOpGraph *graph);

const LsFunc *ls_assemble_ascgraph(LsAssembly *assembly, const LsOpGraph *graph);
