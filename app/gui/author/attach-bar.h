/* The attach points of the selected block, as numbered buttons that show what each would cost. */
#pragma once

#include "app/gui/author/author.h"

#include <adwaita.h>

#define LS_TYPE_ATTACH_BAR (ls_attach_bar_get_type())
G_DECLARE_FINAL_TYPE(LsAttachBar, ls_attach_bar, LS, ATTACH_BAR, AdwBin)

void ls_attach_bar_bind(LsAttachBar *self, LsAuthor *author);

/* FALSE if there is no attach point. */
gboolean ls_attach_bar_focus(LsAttachBar *self);
