/* "Did you mean...?" */
#pragma once

#include "ir/core/list.h"

/* Of @candidates, the one that @word is most likely a slip for; or NULL. */
const char *ls_suggest(const char *word, LsStrings candidates);
