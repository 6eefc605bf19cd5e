/* The actions that move between steps, views and problems, and those that fix problems. */
#include "app/gui/support.h"
#include "app/gui/window/window-private.h"

static void activate_advance(GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *count) {
  ls_step_list_advance(LS_WINDOW(widget)->step_list, g_variant_get_int32(count));
}

static void activate_go_to_end(GtkWidget *widget, const char *action,
                               GVariant *parameter G_GNUC_UNUSED) {
  ls_step_list_advance(LS_WINDOW(widget)->step_list,
                       g_str_equal(action, "win.first-step") ? G_MININT : G_MAXINT);
}

static void activate_filter(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                            GVariant *parameter G_GNUC_UNUSED) {
  ls_step_list_focus_filter(LS_WINDOW(widget)->step_list);
}

static void activate_view(GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *name) {
  ls_window_show_view(LS_WINDOW(widget), g_variant_get_string(name, NULL));
}

static void activate_escape(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                            GVariant *parameter G_GNUC_UNUSED) {
  LsDocument *document = LS_WINDOW(widget)->document;
  if (ls_document_get_previewed_fix(document))
    ls_document_preview_fix(document, NULL);
  else
    ls_document_select(document, 0, 0);
}

static const LsDiag *find_problem(LsWindow *self, int position) {
  LsDiags diagnostics = ls_document_get_diagnostics(self->document);
  return position >= 0 && position < diagnostics.len ? diagnostics.items[position] : NULL;
}

static void show_problem(LsWindow *self, int position) {
  ls_document_preview_fix(self->document, NULL);
  const LsDiag *diag = find_problem(self, position);
  if (!diag)
    return;
  self->shown_problem = position;
  gtk_widget_show(GTK_WIDGET(self->problems));
  if (diag->step >= 0)
    ls_document_set_step(self->document, diag->step);
  ls_script_pane_go_to(self->script_pane, diag->span);
}

static void activate_show_problem(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                                  GVariant *position) {
  show_problem(LS_WINDOW(widget), g_variant_get_int32(position));
}

static void activate_next_problem(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                                  GVariant *parameter G_GNUC_UNUSED) {
  LsWindow *self = LS_WINDOW(widget);
  show_problem(self, find_problem(self, self->shown_problem + 1) ? self->shown_problem + 1 : 0);
}

static const LsFix *find_fix(LsWindow *self, GVariant *address) {
  int problem, position;
  g_variant_get(address, "(ii)", &problem, &position);
  const LsDiag *diag = find_problem(self, problem);
  return diag && position >= 0 && position < diag->fixes.len ? &diag->fixes.items[position] : NULL;
}

static void activate_preview_fix(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                                 GVariant *address) {
  LsWindow *self = LS_WINDOW(widget);
  ls_document_preview_fix(self->document, find_fix(self, address));
}

/* Without an address, it applies the fix that is being previewed. */
static void activate_apply_fix(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                               GVariant *address) {
  LsWindow *self = LS_WINDOW(widget);
  const LsFix *fix =
      address ? find_fix(self, address) : ls_document_get_previewed_fix(self->document);
  if (!fix || !ls_document_apply_fix(self->document, fix))
    return;
  ls_step_list_focus(self->step_list); /* the button that had the focus is about to go */
  ls_toast(GTK_WIDGET(self->pages), "Fix applied. Ctrl+Z undoes it.");
}

static void activate_history(GtkWidget *widget, const char *action,
                             GVariant *parameter G_GNUC_UNUSED) {
  GtkTextBuffer *buffer = ls_script_get_buffer(LS_WINDOW(widget)->script);
  if (g_str_equal(action, "win.undo"))
    gtk_text_buffer_undo(buffer);
  else
    gtk_text_buffer_redo(buffer);
}

/* Not GTK's own `help-overlay.ui`, which it would build with every window. */
static void activate_shortcuts(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                               GVariant *parameter G_GNUC_UNUSED) {
  g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(LS_RESOURCE("window/shortcuts.ui"));
  GtkWindow *shortcuts = GTK_WINDOW(gtk_builder_get_object(builder, "shortcuts"));
  gtk_window_set_transient_for(shortcuts, GTK_WINDOW(widget));
  gtk_window_present(shortcuts);
}

void ls_window_class_init_actions(GtkWidgetClass *widget_class) {
  static const struct {
    const char *name, *parameter_type;
    GtkWidgetActionActivateFunc activate;
  } actions[] = {
      {"win.advance", "i", activate_advance},
      {"win.first-step", NULL, activate_go_to_end},
      {"win.last-step", NULL, activate_go_to_end},
      {"win.filter", NULL, activate_filter},
      {"win.view", "s", activate_view},
      {"win.escape", NULL, activate_escape},
      {"win.show-problem", "i", activate_show_problem},
      {"win.next-problem", NULL, activate_next_problem},
      {"win.preview-fix", "(ii)", activate_preview_fix},
      {"win.apply-fix", "(ii)", activate_apply_fix},
      {"win.apply-previewed-fix", NULL, activate_apply_fix},
      {"win.shortcuts", NULL, activate_shortcuts},
      {"win.undo", NULL, activate_history},
      {"win.redo", NULL, activate_history},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
    gtk_widget_class_install_action(widget_class, actions[i].name, actions[i].parameter_type,
                                    actions[i].activate);
}

static void change_lowering(GSimpleAction *action, GVariant *state, void *self) {
  g_simple_action_set_state(action, state);
  ls_script_set_lowering(LS_WINDOW(self)->script, g_variant_get_boolean(state));
}

static void change_compiling(GSimpleAction *action G_GNUC_UNUSED, GVariant *state, void *self) {
  ls_explorer_set_compiling(ls_window_get_explorer(self), g_variant_get_boolean(state));
  if (g_variant_get_boolean(state))
    ls_window_show_view(self, "tiles");
}

static void show_compiling(GSimpleAction *action, LsExplorer *explorer) {
  g_simple_action_set_state(action, g_variant_new_boolean(ls_explorer_is_compiling(explorer)));
}

/* Those that have a state. */
void ls_window_init_actions(LsWindow *self) {
  static const GActionEntry switches[] = {
      {.name = "lower", .state = "false", .change_state = change_lowering},
      {.name = "compile", .state = "false", .change_state = change_compiling},
  };
  g_action_map_add_action_entries(G_ACTION_MAP(self), switches, G_N_ELEMENTS(switches), self);
  ls_watch(ls_window_get_explorer(self), "settings-changed", show_compiling,
           g_action_map_lookup_action(G_ACTION_MAP(self), "compile"));
  g_autoptr(GPropertyAction) panel = g_property_action_new("problems", self->problems, "visible");
  g_action_map_add_action(G_ACTION_MAP(self), G_ACTION(panel));
}
