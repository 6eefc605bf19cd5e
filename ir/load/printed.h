/* Inputs that are one printed program or graph, and so make a timeline of one step. */
#pragma once

#include "ir/load/load.h"

gboolean ls_is_legacy_ir(const LsSource *source);
void ls_load_legacy_ir(LsTimeline *timeline, const LsSource *source, const LsLoadOptions *options);

gboolean ls_is_cann_graph(const LsSource *source);
void ls_load_cann_graph(LsTimeline *timeline, const LsSource *source, const LsLoadOptions *options);
