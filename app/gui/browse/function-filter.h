/* Chooses the one function that the steps and the diff are about. It shows only for a module of
 * several. */
#pragma once

#include "app/gui/browse/browser.h"

#include <adwaita.h>

#define LS_TYPE_FUNCTION_FILTER (ls_function_filter_get_type())
G_DECLARE_FINAL_TYPE(LsFunctionFilter, ls_function_filter, LS, FUNCTION_FILTER, AdwBin)

void ls_function_filter_bind(LsFunctionFilter *self, LsBrowser *browser);
