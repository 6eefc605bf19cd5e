/* Opening, saving and closing. Whatever would discard edits becomes a departure, which waits for
 * the user's answer and, if that is to save, for the save to succeed. */
#include "app/gui/chooser.h"
#include "app/gui/support.h"
#include "app/gui/window/examples.h"
#include "app/gui/window/window-private.h"

void ls_window_clear_departure(LsWindow *self) {
  g_free(self->departure.name);
  g_free(self->departure.trace);
  self->departure = (LsDeparture){0};
}

static void depart(LsWindow *self) {
  g_autoptr(LsWindow) kept = g_object_ref(self); /* the departure may be to close it */
  if (kept->departure.proceed)
    kept->departure.proceed(kept);
  ls_window_clear_departure(kept);
}

static void save_to(void *owner, const char *path) {
  LsWindow *self = owner;
  if (path)
    ls_script_save(self->script, path);
  else
    ls_window_clear_departure(self);
}

static void save_as(LsWindow *self) {
  ls_choose_file(GTK_WIDGET(self), "Save Script", ls_script_get_name(self->script), save_to);
}

static void save(LsWindow *self) {
  if (ls_script_get_path(self->script))
    ls_script_save(self->script, NULL);
  else
    save_as(self);
}

/* A lesson's script has none once the tutor has saved it. */
static gboolean has_edits(LsWindow *self) {
  ls_tutor_save(self->tutor);
  return gtk_text_buffer_get_modified(ls_script_get_buffer(self->script));
}

static void on_failure_answer(LsWindow *self, const char *response) {
  if (g_str_equal(response, "save-as"))
    save_as(self);
  else
    ls_window_clear_departure(self);
}

static void on_saved(LsWindow *self, const char *failure) {
  if (!failure && !has_edits(self)) {
    depart(self);
    return;
  }
  if (!failure) {
    ls_window_clear_departure(self);
    return;
  }
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(
      adw_message_dialog_new(GTK_WINDOW(self), "The Script Was Not Saved", NULL));
  adw_message_dialog_format_body(
      dialog, "%s Nothing on the disk has changed, and your edits are still here.", failure);
  adw_message_dialog_add_responses(dialog, "close", "_Close", "save-as", "Save _As…", NULL);
  adw_message_dialog_set_default_response(dialog, "save-as");
  ls_watch(dialog, "response", on_failure_answer, self);
  gtk_window_present(GTK_WINDOW(dialog));
}

static void on_answer(LsWindow *self, const char *response) {
  if (g_str_equal(response, "save"))
    save(self);
  else if (g_str_equal(response, "discard"))
    depart(self);
  else
    ls_window_clear_departure(self);
}

static void ask_about_edits(LsWindow *self) {
  AdwMessageDialog *dialog =
      ADW_MESSAGE_DIALOG(adw_message_dialog_new(GTK_WINDOW(self), "Save Changes?", NULL));
  adw_message_dialog_format_body(dialog, "“%s” has edits that will be lost unless they are saved.",
                                 ls_script_get_name(self->script));
  adw_message_dialog_add_responses(dialog, "cancel", "_Cancel", "discard", "_Discard", "save",
                                   "_Save", NULL);
  adw_message_dialog_set_response_appearance(dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_response_appearance(dialog, "save", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response(dialog, "save");
  adw_message_dialog_set_close_response(dialog, "cancel");
  ls_watch(dialog, "response", on_answer, self);
  gtk_window_present(GTK_WINDOW(dialog));
}

void ls_window_request_departure(LsWindow *self, void (*proceed)(LsWindow *), const char *name,
                                 const char *trace) {
  ls_window_clear_departure(self);
  self->departure = (LsDeparture){proceed, g_strdup(name), g_strdup(trace)};
  if (has_edits(self))
    ask_about_edits(self);
  else
    depart(self);
}

/* GTK 4.8 can leak a page that is hidden while it holds the focus. */
void ls_window_show_loading(LsWindow *self) {
  gtk_root_set_focus(GTK_ROOT(self), NULL);
  gtk_stack_set_visible_child_name(self->pages, "loading");
}

static void open_file(LsWindow *self) {
  ls_window_show_loading(self);
  ls_script_open(self->script, self->departure.name, self->departure.trace);
}

static void open_example(LsWindow *self) {
  const char *text = ls_example_text(self->departure.name);
  g_return_if_fail(text);
  ls_window_show_loading(self);
  ls_script_open_text(self->script, self->departure.name, text);
}

static void open_template(LsWindow *self) {
  g_autofree char *path = g_strdup_printf(LS_RESOURCE("templates/%s.py"), self->departure.name);
  g_autoptr(GBytes) text = g_resources_lookup_data(path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
  g_return_if_fail(text);
  ls_window_show_loading(self);
  ls_script_open_text(self->script, "untitled.py", g_bytes_get_data(text, NULL));
}

static void restore_draft(LsWindow *self) {
  ls_recovery_bar_restore(self->recovery_bar);
}

static void close_window(LsWindow *self) {
  gtk_window_destroy(GTK_WINDOW(self));
}

void ls_window_open(LsWindow *self, const char *path, const char *trace) {
  ls_window_request_departure(self, open_file, path, trace);
}

static void open_chosen(void *self, const char *path) {
  if (path)
    ls_window_open(self, path, NULL);
}

static gboolean on_close_request(LsWindow *self) {
  if (!has_edits(self))
    return GDK_EVENT_PROPAGATE;
  ls_window_request_departure(self, close_window, NULL, NULL);
  return GDK_EVENT_STOP;
}

static gboolean on_drop(LsWindow *self, const GValue *value) {
  const char *path = g_file_peek_path(g_value_get_object(value));
  open_chosen(self, path);
  return path != NULL;
}

static void activate_open(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                          GVariant *parameter G_GNUC_UNUSED) {
  ls_choose_file(widget, "Open", NULL, open_chosen);
}

static void activate_open_example(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                                  GVariant *file) {
  ls_window_request_departure(LS_WINDOW(widget), open_example, g_variant_get_string(file, NULL),
                              NULL);
}

static void activate_open_recent(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                                 GVariant *path) {
  ls_window_open(LS_WINDOW(widget), g_variant_get_bytestring(path), NULL);
}

static void activate_new(GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *template) {
  ls_window_request_departure(LS_WINDOW(widget), open_template,
                              g_variant_get_string(template, NULL), NULL);
}

static void activate_restore_draft(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                                   GVariant *parameter G_GNUC_UNUSED) {
  ls_window_request_departure(LS_WINDOW(widget), restore_draft, NULL, NULL);
}

static void activate_save(GtkWidget *widget, const char *action,
                          GVariant *parameter G_GNUC_UNUSED) {
  if (g_str_equal(action, "win.save-as"))
    save_as(LS_WINDOW(widget));
  else
    save(LS_WINDOW(widget));
}

static void enable_saving(LsWindow *self) {
  gboolean can_save = ls_script_is_editable(self->script);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "win.save", can_save);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "win.save-as", can_save);
}

void ls_window_class_init_files(GtkWidgetClass *widget_class) {
  gtk_widget_class_install_action(widget_class, "win.open", NULL, activate_open);
  gtk_widget_class_install_action(widget_class, "win.open-example", "s", activate_open_example);
  gtk_widget_class_install_action(widget_class, "win.open-recent", "ay", activate_open_recent);
  gtk_widget_class_install_action(widget_class, "win.new", "s", activate_new);
  gtk_widget_class_install_action(widget_class, "win.restore-draft", NULL, activate_restore_draft);
  gtk_widget_class_install_action(widget_class, "win.save", NULL, activate_save);
  gtk_widget_class_install_action(widget_class, "win.save-as", NULL, activate_save);
  gtk_widget_class_bind_template_callback(widget_class, on_close_request);
}

static void fill_examples_menu(LsWindow *self) {
  int count;
  const LsExample *examples = ls_examples(&count);
  for (int i = 0; i < count; i++)
    ls_menu_append_plain(self->examples_menu, examples[i].title, "win.open-example",
                         g_variant_new_string(examples[i].file));
}

void ls_window_init_files(LsWindow *self) {
  /* It captures, or the editor would take a dropped file for its name. */
  GtkEventController *drop =
      GTK_EVENT_CONTROLLER(gtk_drop_target_new(G_TYPE_FILE, GDK_ACTION_COPY));
  gtk_event_controller_set_propagation_phase(drop, GTK_PHASE_CAPTURE);
  ls_watch(drop, "drop", on_drop, self);
  gtk_widget_add_controller(GTK_WIDGET(self), drop);

  fill_examples_menu(self);
  enable_saving(self);
  ls_watch(self->script, "opened", enable_saving, self);
  ls_watch(self->script, "saved", on_saved, self);
}
