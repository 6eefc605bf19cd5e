/* The page that a window shows until something is open. */
#pragma once

#include <adwaita.h>

#define LS_TYPE_WELCOME (ls_welcome_get_type())
G_DECLARE_FINAL_TYPE(LsWelcome, ls_welcome, LS, WELCOME, AdwBin)
