#include "app/gui/support.h"

#define MAX_HIGHLIGHTED_LINE_BYTES 4000

void ls_add_signal(GType type, const char *name) {
  g_signal_new(name, type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

char *ls_message_markup(const char *message) {
  g_autofree char *valid = g_utf8_make_valid(message, -1);
  g_auto(GStrv) parts = g_strsplit(valid, "`", -1);
  GString *markup = g_string_new(NULL);
  for (int i = 0; parts[i]; i++) {
    g_autofree char *escaped = g_markup_escape_text(parts[i], -1);
    if (i % 2 == 0)
      g_string_append(markup, escaped);
    else
      g_string_append_printf(markup, parts[i + 1] ? "<tt><b>%s</b></tt>" : "`%s", escaped);
  }
  return g_string_free(markup, FALSE);
}

void ls_label_set_message(GtkLabel *label, const char *message) {
  g_autofree char *sentences = g_strdup(message);
  for (char *line = sentences; line; line = strchr(line, '\n')) {
    line += strspn(line, "\n");
    if (line[strspn(line, G_CSET_a_2_z)] == ' ') /* a plain word, and not `compute_at` */
      *line = g_ascii_toupper(*line);
  }
  g_autofree char *markup = ls_message_markup(sentences);
  gtk_label_set_markup(label, markup);
}

void ls_status_page_explain(AdwStatusPage *page, const char *title, const char *text) {
  g_autofree char *markup = ls_message_markup(text);
  adw_status_page_set_title(page, title);
  adw_status_page_set_description(page, markup);
}

static gboolean show_hint(GObject *widget, int x G_GNUC_UNUSED, int y G_GNUC_UNUSED,
                          gboolean by_keyboard G_GNUC_UNUSED, GtkTooltip *tooltip) {
  const char *markup = g_object_get_data(widget, "hint");
  gtk_tooltip_set_markup(tooltip, markup);
  return markup && *markup;
}

void ls_widget_set_hint(void *widget, const char *markup) {
  g_object_set_data_full(widget, "hint", g_strdup(markup), g_free);
  if (gtk_widget_get_has_tooltip(widget))
    return;
  gtk_widget_set_has_tooltip(widget, TRUE);
  g_signal_connect(widget, "query-tooltip", G_CALLBACK(show_hint), NULL);
}

void ls_widget_set_class(void *widget, const char *name, gboolean wanted) {
  if (wanted)
    gtk_widget_add_css_class(widget, name);
  else
    gtk_widget_remove_css_class(widget, name);
}

void ls_box_clear(GtkBox *box) {
  for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(box)));)
    gtk_box_remove(box, child);
}

void ls_menu_append_plain(GMenu *menu, const char *label, const char *action, GVariant *target) {
  g_auto(GStrv) parts = g_strsplit(label, "_", -1);
  g_autofree char *escaped = g_strjoinv("__", parts);
  g_autoptr(GMenuItem) item = g_menu_item_new(escaped, NULL);
  g_menu_item_set_action_and_target_value(item, action, target);
  g_menu_append_item(menu, item);
}

char *ls_describe_folder(const char *path) {
  if (!path)
    return g_strdup("");
  g_autofree char *absolute = g_canonicalize_filename(path, NULL);
  g_autofree char *folder = g_path_get_dirname(absolute);
  g_autofree char *name = g_filename_display_name(folder);
  g_autofree char *home = g_strconcat(g_get_home_dir(), "/", NULL);
  return g_str_has_prefix(name, home) ? g_strconcat("~/", name + strlen(home), NULL)
                                      : g_steal_pointer(&name);
}

void ls_drop_down_show(GtkDropDown *drop_down, LsStrings names, int selected) {
  GListModel *model = gtk_drop_down_get_model(drop_down);
  gboolean is_same = model && (int)g_list_model_get_n_items(model) == names.len;
  for (int i = 0; is_same && i < names.len; i++)
    is_same = g_str_equal(gtk_string_list_get_string(GTK_STRING_LIST(model), i), names.items[i]);
  if (!is_same) {
    g_autoptr(GtkStringList) list = gtk_string_list_new(NULL);
    LS_EACH (name, names)
      gtk_string_list_append(list, name);
    gtk_drop_down_set_model(drop_down, G_LIST_MODEL(list));
  }
  gtk_drop_down_set_selected(drop_down, selected);
}

gboolean ls_is_dark(void) {
  return adw_style_manager_get_dark(adw_style_manager_get_default());
}

GdkRGBA ls_rgba(guint32 colour, float opacity) {
  return (GdkRGBA){(colour >> 16) / 255.0f, (colour >> 8 & 0xff) / 255.0f, (colour & 0xff) / 255.0f,
                   opacity};
}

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

void ls_buffer_remove_tag(GtkTextBuffer *buffer, GtkTextTag *tag) {
  GtkTextIter start, end;
  gtk_text_buffer_get_bounds(buffer, &start, &end);
  gtk_text_buffer_remove_tag(buffer, tag, &start, &end);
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

static const struct {
  const char *icon, *style;
} severities[] = {
    [LS_SEVERITY_ERROR] = {"ls-error-symbolic", "error"},
    [LS_SEVERITY_WARNING] = {"dialog-warning-symbolic", "warning"},
    [LS_SEVERITY_NOTE] = {"dialog-information-symbolic", "accent"},
};

const char *ls_severity_icon(LsSeverity severity) {
  return severities[severity].icon;
}

const char *ls_severity_class(LsSeverity severity) {
  return severities[severity].style;
}

static void on_file_response(GtkWidget *owner, int response, GtkFileChooser *chooser) {
  g_autoptr(GFile) file =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(chooser) : NULL;
  LsFileChosen chosen = g_object_get_data(G_OBJECT(chooser), "chosen");
  chosen(owner, file ? g_file_peek_path(file) : NULL);
  g_object_set_data(G_OBJECT(owner), "chooser", NULL);
}

static void choose(GtkWidget *owner, const char *title, GtkFileChooserAction action,
                   const char *suggestion, LsFileChosen chosen) {
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new(
      title, GTK_WINDOW(gtk_widget_get_root(owner)), action, NULL, NULL);
  if (suggestion)
    gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(chooser), suggestion);
  g_object_set_data(G_OBJECT(chooser), "chosen", chosen);
  g_object_set_data_full(G_OBJECT(owner), "chooser", chooser, g_object_unref);
  ls_watch(chooser, "response", on_file_response, owner);
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

void ls_choose_file(GtkWidget *owner, const char *title, const char *suggestion,
                    LsFileChosen chosen) {
  choose(owner, title, suggestion ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_OPEN,
         suggestion, chosen);
}

void ls_choose_folder(GtkWidget *owner, const char *title, LsFileChosen chosen) {
  choose(owner, title, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, NULL, chosen);
}

void ls_toast(GtkWidget *widget, const char *text) {
  g_autofree char *markup = ls_message_markup(text);
  adw_toast_overlay_add_toast(
      ADW_TOAST_OVERLAY(gtk_widget_get_ancestor(widget, ADW_TYPE_TOAST_OVERLAY)),
      adw_toast_new(markup));
}

void ls_toast_export(GtkWidget *widget, const char *path, const char *failure) {
  g_autofree char *name = g_filename_display_basename(path);
  g_autofree char *message = failure ? g_strconcat("Not exported: ", failure, NULL)
                                     : g_strdup_printf("Exported `%s`", name);
  ls_toast(widget, message);
}
