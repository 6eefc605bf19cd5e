/* Structural equality: the same program but for ids, spans, and the names of variables and
 * buffers. Names of blocks and functions count. */
#pragma once

#include "ir/core/module.h"

gboolean ls_func_equal(const LsFunc *a, const LsFunc *b);
gboolean ls_module_equal(const LsModule *a, const LsModule *b);
