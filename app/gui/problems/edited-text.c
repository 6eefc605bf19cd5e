#include "app/gui/problems/edited-text.h"

#include "app/gui/source-text.h"
#include "app/gui/support.h"
#include "ir/core/edit.h"

struct _LsEditedText {
  GtkSourceView parent_instance;
};

G_DEFINE_FINAL_TYPE(LsEditedText, ls_edited_text, GTK_SOURCE_TYPE_VIEW)

static void append(GtkTextBuffer *buffer, const char *text, int length, const char *tag) {
  GtkTextIter end;
  gtk_text_buffer_get_end_iter(buffer, &end);
  gtk_text_buffer_insert_with_tags_by_name(buffer, &end, text, length, tag, NULL);
}

void ls_edited_text_show(LsEditedText *self, const LsSource *source, const LsFix *fix) {
  g_autoptr(LsArena) arena = ls_arena_new();
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(self));
  LsEdits edits = ls_edits_compose(arena, source, fix->edits, (LsEdits){0});
  gtk_text_buffer_set_text(buffer, "", 0);
  guint32 done = 0;
  int last_edit = 0;
  LS_EACH (edit, edits) {
    append(buffer, source->text + done, edit.span.start - done, NULL);
    last_edit = gtk_text_buffer_get_char_count(buffer);
    append(buffer, source->text + edit.span.start, edit.span.end - edit.span.start, "removed");
    append(buffer, edit.text, -1, "inserted");
    done = edit.span.end;
  }
  append(buffer, source->text + done, -1, NULL);
  GtkTextIter place;
  gtk_text_buffer_get_iter_at_offset(buffer, &place, last_edit);
  ls_text_view_reveal(GTK_TEXT_VIEW(self), &place);
}

LsEditedText *ls_edited_text_new(GtkTextBuffer *script) {
  LsEditedText *self = g_object_new(LS_TYPE_EDITED_TEXT, NULL);
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(self));
  const LsPalette *palette = ls_palette(FALSE);
  GdkRGBA removed = ls_rgba(palette->fault, 0.2f);
  GdkRGBA inserted = ls_rgba(palette->marks[LS_GRAPH_MARK_ADDED], 0.25f);
  gtk_text_buffer_create_tag(buffer, "removed", "background-rgba", &removed, "strikethrough", TRUE,
                             NULL);
  gtk_text_buffer_create_tag(buffer, "inserted", "background-rgba", &inserted, "weight",
                             PANGO_WEIGHT_BOLD, NULL);
  gtk_text_buffer_set_enable_undo(buffer, FALSE);
  g_object_bind_property(script, "language", buffer, "language", G_BINDING_SYNC_CREATE);
  ls_buffer_follow_style(buffer);
  /* Or else GTK 4.8 may measure new text, and scroll, in the middle of painting. */
  ls_watch(buffer, "changed", gtk_widget_queue_resize, self);
  return self;
}

static void ls_edited_text_class_init(LsEditedTextClass *klass) {
  gtk_widget_class_set_template_from_resource(GTK_WIDGET_CLASS(klass),
                                              LS_RESOURCE("problems/edited-text.ui"));
}

static void ls_edited_text_init(LsEditedText *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
