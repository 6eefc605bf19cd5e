/* The window's actions for dumps, comparisons and pasted text. */
#include "app/gui/chooser.h"
#include "app/gui/support.h"
#include "app/gui/window/window-private.h"

static void open_folder(void *self, const char *path) {
  if (path)
    ls_window_open(self, path, NULL);
}

static void activate_open_folder(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                                 GVariant *parameter G_GNUC_UNUSED) {
  ls_choose_folder(widget, "Open a Dump", open_folder);
}

LsBrowser *ls_window_get_browser(LsWindow *self) {
  return self->browser;
}

static void compare_with(void *self, const char *path) {
  if (path)
    ls_browser_compare_with(LS_WINDOW(self)->browser, path);
}

static void activate_compare(GtkWidget *widget, const char *action,
                             GVariant *parameter G_GNUC_UNUSED) {
  if (g_str_equal(action, "win.compare-folder"))
    ls_choose_folder(widget, "Compare with a Dump", compare_with);
  else
    ls_choose_file(widget, "Compare with a File", NULL, compare_with);
}

static void activate_set_base(GtkWidget *widget, const char *action,
                              GVariant *parameter G_GNUC_UNUSED) {
  LsWindow *self = LS_WINDOW(widget);
  int step = ls_document_get_step(self->document);
  gboolean stops =
      g_str_equal(action, "win.stop-comparing") || step == ls_browser_get_base(self->browser);
  ls_browser_set_base(self->browser, stops ? -1 : step);
}

static void activate_go_to_touch(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                                 GVariant *direction) {
  LsWindow *self = LS_WINDOW(widget);
  gboolean goes_back = g_variant_get_int32(direction) < 0;
  int step = ls_browser_find_touch(self->browser, ls_document_get_coming_step(self->document),
                                   g_variant_get_int32(direction));
  if (step >= 0)
    ls_document_set_step(self->document, step);
  else if (!ls_document_get_selection(self->document))
    ls_toast(GTK_WIDGET(self->pages), "Select a loop, block, buffer or operator first");
  else if (ls_browser_has_history(self->browser))
    ls_toast(GTK_WIDGET(self->pages), goes_back ? "No earlier step touched the selection"
                                                : "No later step touches the selection");
}

static void open_pasted(LsWindow *self) {
  ls_window_show_loading(self);
  ls_script_open_text(self->script, "Pasted Text", self->departure.name);
}

static void on_pasted(GObject *clipboard, GAsyncResult *result, void *window) {
  g_autoptr(LsWindow) self = window;
  g_autofree char *text = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, NULL);
  if (!self->document)
    return; /* it has been closed meanwhile */
  if (text && text[strspn(text, " \t\r\n")])
    ls_window_request_departure(self, open_pasted, text, NULL);
  else
    ls_toast(GTK_WIDGET(self->pages), "The clipboard holds no text");
}

static void activate_paste(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                           GVariant *parameter G_GNUC_UNUSED) {
  gdk_clipboard_read_text_async(gtk_widget_get_clipboard(widget), NULL, on_pasted,
                                g_object_ref(widget));
}

static void enable_comparing(LsWindow *self) {
  gboolean is_open = ls_document_get_timeline(self->document) != NULL;
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "win.compare-file", is_open);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "win.compare-folder", is_open);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "win.set-base", is_open);
}

void ls_window_class_init_browsing(GtkWidgetClass *widget_class) {
  gtk_widget_class_install_action(widget_class, "win.open-folder", NULL, activate_open_folder);
  gtk_widget_class_install_action(widget_class, "win.paste", NULL, activate_paste);
  gtk_widget_class_install_action(widget_class, "win.compare-file", NULL, activate_compare);
  gtk_widget_class_install_action(widget_class, "win.compare-folder", NULL, activate_compare);
  gtk_widget_class_install_action(widget_class, "win.set-base", NULL, activate_set_base);
  gtk_widget_class_install_action(widget_class, "win.stop-comparing", NULL, activate_set_base);
  gtk_widget_class_install_action(widget_class, "win.go-to-touch", "i", activate_go_to_touch);

  /* Bindings, and not accelerators, so that a text field gets these keys first. */
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_v, GDK_CONTROL_MASK, "win.paste", NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_b, 0, "win.set-base", NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_bracketleft, 0, "win.go-to-touch", "i",
                                      -1);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_bracketright, 0, "win.go-to-touch", "i",
                                      1);
}

void ls_window_init_browsing(LsWindow *self) {
  enable_comparing(self);
  ls_watch(self->document, "timeline-changed", enable_comparing, self);
}
