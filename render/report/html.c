#include "render/report/html.h"

#include "render/terminal/terminal.h"

void ls_html_text(GString *html, const char *text, gssize length) {
  g_autofree char *valid = g_utf8_make_valid(text, length);
  g_autoptr(GString) harmless = g_string_new(NULL);
  ls_terminal_write(&(LsTerminal){harmless}, LS_STYLE_PLAIN, valid, -1);
  g_autofree char *escaped = g_markup_escape_text(harmless->str, harmless->len);
  g_string_append(html, escaped);
}

void ls_html_lines(GString *html, const char *text) {
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (char **line = lines; *line; line++) {
    if (line != lines)
      g_string_append_c(html, '\n');
    ls_html_text(html, *line, -1);
  }
}

void ls_html_message(GString *html, const char *message) {
  g_auto(GStrv) parts = g_strsplit(message, "`", -1);
  for (int i = 0; parts[i]; i++) {
    gboolean is_name = i % 2 == 1 && parts[i + 1];
    g_string_append(html, is_name ? "<code>" : i % 2 == 1 ? "`" : "");
    ls_html_lines(html, parts[i]);
    g_string_append(html, is_name ? "</code>" : "");
  }
}

void ls_html_element(GString *html, const char *tag, const char *class, const char *message) {
  if (!message)
    return;
  g_string_append_printf(html, "<%s class=\"%s\">", tag, class);
  ls_html_message(html, message);
  g_string_append_printf(html, "</%s>", tag);
}
