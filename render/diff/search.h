/* Finding text in programs. */
#pragma once

#include "ir/core/list.h"

/* The first @wanted in @text, whatever the case of its Latin letters; or NULL. */
const char *ls_text_find(const char *text, const char *wanted);
