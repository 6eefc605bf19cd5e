/* Printed modules that hold Relax functions. Each is read as an operator graph, from its syntax
 * alone, and a node that calls a TensorIR function names it as its kernel. */
#pragma once

#include "ir/load/load.h"

gboolean ls_has_relax(const LsSource *source);
void ls_load_relax(LsTimeline *timeline, const LsSource *source, const LsLoadOptions *options);
