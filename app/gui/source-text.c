#include "app/gui/source-text.h"

#include "app/gui/support.h"

#define MAX_HIGHLIGHTED_LINE_BYTES 4000

static void apply_style(GtkSourceBuffer *buffer) {
  GtkSourceStyleSchemeManager *schemes = gtk_source_style_scheme_manager_get_default();
  const char *name = ls_is_dark() ? "Adwaita-dark" : "Adwaita";
  gtk_source_buffer_set_style_scheme(buffer,
                                     gtk_source_style_scheme_manager_get_scheme(schemes, name));
}

void ls_buffer_follow_style(GtkTextBuffer *buffer) {
  apply_style(GTK_SOURCE_BUFFER(buffer));
  ls_watch(adw_style_manager_get_default(), "notify::dark", apply_style, buffer);
}

/* A stretch at a time, since GTK lays out again whatever range it is given. */
void ls_buffer_remove_tag(GtkTextBuffer *buffer, GtkTextTag *tag) {
  GtkTextIter start;
  gtk_text_buffer_get_start_iter(buffer, &start);
  while (gtk_text_iter_has_tag(&start, tag) || gtk_text_iter_forward_to_tag_toggle(&start, tag)) {
    GtkTextIter end = start;
    gtk_text_iter_forward_to_tag_toggle(&end, tag);
    gtk_text_buffer_remove_tag(buffer, tag, &start, &end);
    if (gtk_text_iter_is_end(&end))
      break;
    start = end;
  }
}

gsize ls_longest_line(const char *text) {
  gsize longest = 0;
  for (gsize length; *text; text += length + (text[length] != '\0')) {
    length = strcspn(text, "\n");
    longest = MAX(longest, length);
  }
  return longest;
}

/* A hyphen where a long name is wrapped would read as a minus. */
static void forbid_hyphens(GtkTextBuffer *buffer) {
  if (!gtk_text_tag_table_lookup(gtk_text_buffer_get_tag_table(buffer), "unhyphenated"))
    gtk_text_buffer_create_tag(buffer, "unhyphenated", "insert-hyphens", FALSE, NULL);
  GtkTextIter start, end;
  gtk_text_buffer_get_bounds(buffer, &start, &end);
  gtk_text_buffer_apply_tag_by_name(buffer, "unhyphenated", &start, &end);
}

void ls_buffer_load(GtkTextBuffer *buffer, const char *text) {
  gtk_source_buffer_set_highlight_syntax(GTK_SOURCE_BUFFER(buffer),
                                         ls_longest_line(text) <= MAX_HIGHLIGHTED_LINE_BYTES);
  gtk_text_buffer_begin_irreversible_action(buffer);
  gtk_text_buffer_set_text(buffer, text, -1);
  gtk_text_buffer_end_irreversible_action(buffer);
  gtk_text_buffer_set_modified(buffer, FALSE);
  forbid_hyphens(buffer);
}

int ls_buffer_cursor_line(GtkTextBuffer *buffer) {
  GtkTextIter cursor;
  gtk_text_buffer_get_iter_at_mark(buffer, &cursor, gtk_text_buffer_get_insert(buffer));
  return gtk_text_iter_get_line(&cursor);
}

GtkTextTag *ls_buffer_new_line_tag(GtkTextBuffer *buffer, const char *name, GdkRGBA colour) {
  return gtk_text_buffer_create_tag(buffer, name, "paragraph-background-rgba", &colour, NULL);
}

static gboolean scroll_to_revealed(void *view) {
  GtkTextMark *mark = gtk_text_buffer_get_mark(gtk_text_view_get_buffer(view), "revealed");
  gtk_text_view_scroll_to_mark(view, mark, 0.3, FALSE, 0, 0);
  gtk_widget_queue_resize(view); /* so that it scrolls before it is painted */
  return G_SOURCE_REMOVE;
}

/* A scroll falls short until the wrapped lines on the way have been measured, which takes a frame
 * to give them their width and then some idle time. */
static gboolean scroll_when_idle(GtkWidget *view, GdkFrameClock *clock G_GNUC_UNUSED,
                                 void *data G_GNUC_UNUSED) {
  g_autoptr(GSource) idle = g_idle_source_new();
  g_source_set_closure(idle, g_cclosure_new_object(G_CALLBACK(scroll_to_revealed), G_OBJECT(view)));
  g_source_attach(idle, NULL);
  return G_SOURCE_REMOVE;
}

void ls_text_view_reveal(GtkTextView *view, const GtkTextIter *place) {
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(view);
  GtkTextMark *mark = gtk_text_buffer_get_mark(buffer, "revealed");
  if (mark)
    gtk_text_buffer_move_mark(buffer, mark, place);
  else
    gtk_text_buffer_create_mark(buffer, "revealed", place, TRUE);
  gtk_widget_add_tick_callback(GTK_WIDGET(view), scroll_when_idle, NULL, NULL);
}
