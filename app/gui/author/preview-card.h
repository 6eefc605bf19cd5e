/* The lines that a move would write, and its diff. It floats over the views, which stay as they
 * are, so that nothing shifts under the pointer. */
#pragma once

#include "app/gui/author/author.h"

#include <adwaita.h>

#define LS_TYPE_PREVIEW_CARD (ls_preview_card_get_type())
G_DECLARE_FINAL_TYPE(LsPreviewCard, ls_preview_card, LS, PREVIEW_CARD, AdwBin)

void ls_preview_card_bind(LsPreviewCard *self, LsAuthor *author);
