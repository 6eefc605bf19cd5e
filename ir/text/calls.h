/* What TVMScript's spelling of a call depends on. */
#pragma once

#include <glib.h>

/* Whether the call is written with its type first, as in `T.call_extern("int32", "f", x)`.
 * In the IR that is the call's type, and not one of its arguments. */
gboolean ls_call_takes_type(const char *name);
