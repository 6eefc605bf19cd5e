/* The page that a window shows until something is open. */
#pragma once

#include <adwaita.h>

#define LS_TYPE_WELCOME (ls_welcome_get_type())
G_DECLARE_FINAL_TYPE(LsWelcome, ls_welcome, LS, WELCOME, AdwBin)

/* Only the first few are shown. */
void ls_welcome_add_recent(LsWelcome *self, const char *path);
