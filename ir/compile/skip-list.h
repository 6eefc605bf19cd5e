/* The file that skip_node_names_cfg names: operators to leave unfused, by name and by type. */
#pragma once

#include "ir/compile/flags.h"
#include "ir/fusion/operator.h"

/* For each of @operators: why it must stay unfused, or NULL. A file that is invalid skips nothing.
 * Warnings and notes are appended to @diags. */
const char *const *ls_skip_list_apply(LsArena *arena, const LsFlags *flags, LsOperators operators,
                                      LsDiags *diags);
