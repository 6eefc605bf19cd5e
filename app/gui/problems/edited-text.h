/* A script as it is, with what a fix takes out struck through and what it puts in bold. */
#pragma once

#include "ir/core/diag.h"

#include <gtksourceview/gtksource.h>

#define LS_TYPE_EDITED_TEXT (ls_edited_text_get_type())
G_DECLARE_FINAL_TYPE(LsEditedText, ls_edited_text, LS, EDITED_TEXT, GtkSourceView)

/* It takes its language from @script. */
LsEditedText *ls_edited_text_new(GtkTextBuffer *script);

void ls_edited_text_show(LsEditedText *self, const LsSource *source, const LsFix *fix);
