/* Exact dataflow: which write each read of a model sees. */
#pragma once

#include "ir/verify/model.h"

/* Fills in the parts of every read, and the faults, or else sets the obstacle. */
void ls_model_connect(LsArena *arena, LsSolver *solver, LsModel *model);
