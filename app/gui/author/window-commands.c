/* The window's command palette, and the actions behind the entries that no menu has. */
#include "app/gui/author/command-palette.h"
#include "app/gui/window/window-private.h"

static LsCommands gather_commands(void *owner, LsArena *arena) {
  LsWindow *self = owner;
  LsCommands commands = {0};
  gboolean has_selection = ls_document_get_selected(self->document).len > 0;
  if (has_selection)
    ls_commands_add_moves(arena, &commands, self->document);
  if (ls_document_get_timeline(self->document))
    ls_commands_add_views(arena, &commands, self->views);
  ls_commands_add_menu(arena, &commands, self->commands_menu, "Window");
  ls_commands_add_menu(arena, &commands, self->main_menu, "Window");
  ls_commands_add_menu(arena, &commands, self->open_menu, "File");
  ls_commands_add_places(arena, &commands, self->document);
  if (!has_selection)
    ls_commands_add_moves(arena, &commands, self->document);
  return commands;
}

static void make_palette(GtkMenuButton *button, void *self) {
  if (gtk_menu_button_get_popover(button))
    return;
  LsCommandPalette *palette = g_object_new(LS_TYPE_COMMAND_PALETTE, NULL);
  ls_window_list_lessons(self);
  ls_command_palette_bind(palette, gather_commands, self);
  gtk_menu_button_set_popover(button, GTK_WIDGET(palette));
}

static void activate_commands(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                              GVariant *parameter G_GNUC_UNUSED) {
  gtk_menu_button_popup(LS_WINDOW(widget)->commands_button);
}

static void activate_move(GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *name) {
  ls_workbench_show_moves(LS_WINDOW(widget)->workbench,
                          name ? g_variant_get_string(name, NULL) : NULL);
}

static void activate_attach_points(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                                   GVariant *parameter G_GNUC_UNUSED) {
  ls_workbench_focus_attach_points(LS_WINDOW(widget)->workbench);
}

static void activate_step(GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *step) {
  ls_document_set_step(LS_WINDOW(widget)->document, g_variant_get_int32(step));
}

static void activate_select(GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *node) {
  LsWindow *self = LS_WINDOW(widget);
  ls_document_select(self->document, ls_document_get_step(self->document),
                     g_variant_get_uint32(node));
  ls_workbench_focus_view(self->workbench);
}

static void activate_focus(GtkWidget *widget, const char *action,
                           GVariant *parameter G_GNUC_UNUSED) {
  if (g_str_equal(action, "win.focus-script"))
    ls_script_pane_focus(LS_WINDOW(widget)->script_pane);
  else
    ls_workbench_focus_view(LS_WINDOW(widget)->workbench);
}

void ls_window_class_init_commands(GtkWidgetClass *widget_class) {
  gtk_widget_class_install_action(widget_class, "win.commands", NULL, activate_commands);
  gtk_widget_class_install_action(widget_class, "win.moves", NULL, activate_move);
  gtk_widget_class_install_action(widget_class, "win.move", "s", activate_move);
  gtk_widget_class_install_action(widget_class, "win.attach-points", NULL, activate_attach_points);
  gtk_widget_class_install_action(widget_class, "win.step", "i", activate_step);
  gtk_widget_class_install_action(widget_class, "win.select", "u", activate_select);
  gtk_widget_class_install_action(widget_class, "win.focus-script", NULL, activate_focus);
  gtk_widget_class_install_action(widget_class, "win.focus-view", NULL, activate_focus);
  gtk_widget_class_bind_template_child(widget_class, LsWindow, main_menu);
  gtk_widget_class_bind_template_child(widget_class, LsWindow, open_menu);
  gtk_widget_class_bind_template_child(widget_class, LsWindow, commands_menu);
  gtk_widget_class_bind_template_child(widget_class, LsWindow, commands_button);
  gtk_widget_class_bind_template_child(widget_class, LsWindow, workbench);
}

void ls_window_init_commands(LsWindow *self) {
  ls_workbench_bind(self->workbench, self->document);
  gtk_menu_button_set_create_popup_func(self->commands_button, make_palette, self, NULL);
}
