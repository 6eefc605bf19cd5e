/* Buffers and views of source text. */
#pragma once

#include <gtksourceview/gtksource.h>

/* Keeps the colours of @buffer in step with the light or dark style. */
void ls_buffer_follow_style(GtkTextBuffer *buffer);
void ls_buffer_remove_tag(GtkTextBuffer *buffer, GtkTextTag *tag);

/* In bytes. */
gsize ls_longest_line(const char *text);

/* Replaces the text, and the undo history with it. Lines too long to highlight turn that off. */
void ls_buffer_load(GtkTextBuffer *buffer, const char *text);

/* Counted from 0. */
int ls_buffer_cursor_line(GtkTextBuffer *buffer);

/* A tag that tints the whole width of its lines. */
GtkTextTag *ls_buffer_new_line_tag(GtkTextBuffer *buffer, const char *name, GdkRGBA colour);

/* Scrolls @view as little as will show @place, once its lines have been measured. */
void ls_text_view_reveal(GtkTextView *view, const GtkTextIter *place);
