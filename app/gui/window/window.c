#include "app/gui/support.h"
#include "app/gui/window/window-private.h"

G_DEFINE_FINAL_TYPE(LsWindow, ls_window, ADW_TYPE_APPLICATION_WINDOW)

static void show_title(LsWindow *self) {
  const char *name = ls_script_get_name(self->script);
  gboolean modified = gtk_text_buffer_get_modified(ls_script_get_buffer(self->script));
  g_autofree char *title = g_strconcat(modified ? "• " : "", name, NULL);
  g_autofree char *folder = ls_describe_folder(ls_script_get_path(self->script));
  g_autofree char *window_title = g_strconcat(title, " – Loopscope", NULL);
  adw_window_title_set_title(self->title, title);
  adw_window_title_set_subtitle(self->title, folder);
  gtk_window_set_title(GTK_WINDOW(self), window_title);
  gtk_widget_set_visible(self->save_button, modified);
}

static void on_opened(LsWindow *self) {
  const char *failure = ls_script_get_failure(self->script);
  if (failure)
    ls_status_page_explain(self->failure, "This Cannot Be Opened", failure);
  gtk_stack_set_visible_child_name(self->pages, failure ? "failure" : "work");
  gtk_widget_set_visible(self->switcher, !failure);
  show_title(self);
  if (!failure)
    ls_step_list_focus(self->step_list);
}

static void show_banner(LsWindow *self) {
  const LsFix *fix = ls_document_get_previewed_fix(self->document);
  const char *failure = ls_script_get_failure(self->script);
  gboolean is_needed = fix || ls_document_is_outdated(self->document);
  gtk_revealer_set_reveal_child(self->banner, is_needed);
  if (!is_needed)
    return;
  g_autofree char *text = fix ? g_strconcat("Preview: ", fix->title, NULL)
                              : g_strdup_printf("This is the last version that could be read%s%s",
                                                failure ? ". " : "", failure ? failure : "");
  ls_label_set_message(self->banner_text, text);
  gtk_widget_set_visible(self->banner_buttons, fix != NULL);
}

/* The panel comes and goes with the errors and warnings, and in between it is the user's to open
 * or close. */
static void on_diagnostics_changed(LsWindow *self) {
  LsDiags diagnostics = ls_document_get_diagnostics(self->document);
  gboolean has_problems = diagnostics.len > 0 && diagnostics.items[0]->severity != LS_SEVERITY_NOTE;
  if (has_problems != self->had_problems)
    gtk_widget_set_visible(GTK_WIDGET(self->problems), has_problems);
  self->had_problems = has_problems;
  self->shown_problem = -1;
  show_banner(self);
}

LsWindow *ls_window_new(GtkApplication *application) {
  return g_object_new(LS_TYPE_WINDOW, "application", application, NULL);
}

LsExplorer *ls_window_get_explorer(LsWindow *self) {
  return self->explorer;
}

LsDocument *ls_window_get_document(LsWindow *self) {
  return self->document;
}

static void ls_window_dispose(GObject *object) {
  LsWindow *self = LS_WINDOW(object);
  ls_window_clear_departure(self);
  ls_window_stop_report(self);
  g_action_map_remove_action(G_ACTION_MAP(self), "problems"); /* which holds the panel */
  G_OBJECT_CLASS(ls_window_parent_class)->dispose(object);
  g_clear_pointer(&self->recent_paths, g_strfreev);
  g_clear_object(&self->tutor);
  g_clear_object(&self->explorer);
  g_clear_object(&self->browser);
  g_clear_object(&self->document);
}

static void ls_window_class_init(LsWindowClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ls_window_dispose;
  const GType children[] = {LS_TYPE_STEP_LIST,  LS_TYPE_SCRIPT_PANE, LS_TYPE_PROBLEMS,
                            LS_TYPE_STATUS_BAR, LS_TYPE_WORKBENCH,   LS_TYPE_RECOVERY_BAR};
  for (gsize i = 0; i < G_N_ELEMENTS(children); i++)
    g_type_ensure(children[i]);
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("window/window.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsWindow, title);
  gtk_widget_class_bind_template_child(widget_class, LsWindow, switcher);
  gtk_widget_class_bind_template_child(widget_class, LsWindow, save_button);
  gtk_widget_class_bind_template_child(widget_class, LsWindow, examples_menu);
  gtk_widget_class_bind_template_child(widget_class, LsWindow, pages);
  gtk_widget_class_bind_template_child(widget_class, LsWindow, failure);
  gtk_widget_class_bind_template_child(widget_class, LsWindow, banner);
  gtk_widget_class_bind_template_child(widget_class, LsWindow, banner_text);
  gtk_widget_class_bind_template_child(widget_class, LsWindow, banner_buttons);
  gtk_widget_class_bind_template_child(widget_class, LsWindow, views);
  gtk_widget_class_bind_template_child(widget_class, LsWindow, step_list);
  gtk_widget_class_bind_template_child(widget_class, LsWindow, script_pane);
  gtk_widget_class_bind_template_child(widget_class, LsWindow, problems);
  gtk_widget_class_bind_template_child(widget_class, LsWindow, status_bar);
  gtk_widget_class_bind_template_child(widget_class, LsWindow, recent_menu);
  gtk_widget_class_bind_template_child(widget_class, LsWindow, recovery_bar);
  gtk_widget_class_bind_template_child(widget_class, LsWindow, sidebar_split);
  gtk_widget_class_bind_template_child(widget_class, LsWindow, steps_split);
  ls_window_class_init_pages(widget_class);
  ls_window_class_init_commands(widget_class);
  ls_window_class_init_course(widget_class);
  ls_window_class_init_report(widget_class);
  ls_window_class_init_files(widget_class);
  ls_window_class_init_browsing(widget_class);
  ls_window_class_init_actions(widget_class);
}

static void ls_window_init(LsWindow *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  self->document = g_object_new(LS_TYPE_DOCUMENT, NULL);
  self->script = ls_document_get_script(self->document);
  self->browser = ls_browser_new(self->document);
  self->explorer = ls_explorer_new(self->document);
  ls_step_list_bind(self->step_list, self->browser);
  ls_script_pane_bind(self->script_pane, self->document);
  ls_window_init_views(self);
  ls_problems_bind(self->problems, self->document);
  ls_status_bar_bind(self->status_bar, self->document);

  ls_watch(self->script, "opened", on_opened, self);
  ls_watch(self->script, "saved", show_title, self);
  ls_watch(ls_script_get_buffer(self->script), "modified-changed", show_title, self);
  ls_watch(self->document, "diagnostics-changed", on_diagnostics_changed, self);
  ls_watch(self->document, "timeline-changed", show_banner, self);
  ls_window_init_pages(self);
  ls_window_init_files(self);
  ls_window_init_browsing(self);
  ls_window_init_actions(self);
  ls_window_init_course(self);
  ls_window_init_report(self);
  ls_window_init_commands(self);
}
