/* Writing HTML. Whatever came from the input goes through these, and so stays text. */
#pragma once

#include <glib.h>

/* Within one line; control characters come out as escapes. @length may be -1. */
void ls_html_text(GString *html, const char *text, gssize length);

/* Several lines, for a `<pre>`. */
void ls_html_lines(GString *html, const char *text);

/* A message, with the names between backticks set as code. */
void ls_html_message(GString *html, const char *message);

/* `<@tag class="@class">`, the message and the closing tag; nothing if @message is NULL. */
void ls_html_element(GString *html, const char *tag, const char *class, const char *message);
