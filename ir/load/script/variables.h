/* The names that a script has for its handles, which fixes are written in. */
#pragma once

#include "ir/python/python.h"
#include "ir/timeline/timeline.h"

/* The names that can be seen from a scope, with their values; the innermost scope's first. */
typedef LS_LIST(const LsPyEntry *) LsPyBindings;
LsPyBindings ls_visible_bindings(LsPy *py, const LsPyScope *innermost);

/* The handles among those. */
LsVariables ls_scope_variables(LsPy *py, const LsPyScope *scope);
LsVariables ls_call_variables(const LsPyCall *call);
