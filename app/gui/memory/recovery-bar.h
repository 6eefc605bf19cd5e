/* Keeps a draft of a script's unsaved text, and offers back the drafts that were left behind. */
#pragma once

#include "app/gui/document/script.h"

#include <adwaita.h>

#define LS_TYPE_RECOVERY_BAR (ls_recovery_bar_get_type())
G_DECLARE_FINAL_TYPE(LsRecoveryBar, ls_recovery_bar, LS, RECOVERY_BAR, AdwBin)

/* Nothing is read or written until this is called. A draft of the file at @path, which may be NULL,
 * is offered first. */
void ls_recovery_bar_start(LsRecoveryBar *self, LsScript *script, const char *path);

/* Opens the draft on offer in the script's place. */
void ls_recovery_bar_restore(LsRecoveryBar *self);
