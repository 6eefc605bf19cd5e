#include "app/gui/support.h"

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
