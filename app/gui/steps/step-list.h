/* The steps of the timeline, with their filters. */
#pragma once

#include "app/gui/browse/browser.h"

#include <adwaita.h>

#define LS_TYPE_STEP_LIST (ls_step_list_get_type())
G_DECLARE_FINAL_TYPE(LsStepList, ls_step_list, LS, STEP_LIST, AdwBin)

void ls_step_list_bind(LsStepList *self, LsBrowser *browser);

void ls_step_list_focus(LsStepList *self);
void ls_step_list_focus_filter(LsStepList *self);

/* Goes on by @count of the steps that are listed, or back, and stops at either end. */
void ls_step_list_advance(LsStepList *self, int count);
