/* The names that a script has for its handles, which fixes are written in. */
#pragma once

#include "ir/python/python.h"
#include "ir/timeline/timeline.h"

/* Those that can be seen from where @call stands, the innermost scope's first. */
LsVariables ls_call_variables(const LsPyCall *call);
