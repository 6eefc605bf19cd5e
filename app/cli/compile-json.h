/* The JSON document of `compile`; docs/compile.md describes its keys. */
#pragma once

#include "app/cli/json.h"
#include "ir/compile/compile.h"

/* Without a compilation in @timeline, its lists are empty. */
cJSON *ls_json_of_compilation(const LsTimeline *timeline, const LsFlags *flags);
