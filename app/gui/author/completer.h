/* The editor's source of completions; see ir/load/author/completion.h. */
#pragma once

#include <gtksourceview/gtksource.h>

#define LS_TYPE_COMPLETER (ls_completer_get_type())
G_DECLARE_FINAL_TYPE(LsCompleter, ls_completer, LS, COMPLETER, GObject)
