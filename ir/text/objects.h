/* What TVM's `save_json` writes: a table of objects, which name each other by their positions in
 * it. Traces hold index maps in this form, and tuning databases their modules. */
#pragma once

#include "ir/core/module.h"

/* NULL if @text is no index map. */
const LsIndexMap *ls_index_map_from_json(LsArena *arena, const char *text);

/* NULL if @text is no module of TensorIR functions; @obstacle then names what stood in the way. */
const LsModule *ls_module_from_json(LsArena *arena, const char *text, const char **obstacle);
