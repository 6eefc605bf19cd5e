/* The pages and menus that many windows never show. Each is made when it is first needed, so that
 * the window opens sooner. */
#include "app/gui/support.h"
#include "app/gui/window/welcome.h"
#include "app/gui/window/window-private.h"

static void fill_welcome(LsWindow *self) {
  if (gtk_stack_get_visible_child(self->pages) != GTK_WIDGET(self->welcome) ||
      adw_bin_get_child(self->welcome))
    return;
  LsWelcome *welcome = g_object_new(LS_TYPE_WELCOME, NULL);
  for (char **path = self->recent_paths; path && *path; path++)
    ls_welcome_add_recent(welcome, *path);
  adw_bin_set_child(self->welcome, GTK_WIDGET(welcome));
}

void ls_window_renew_welcome(LsWindow *self) {
  if (!adw_bin_get_child(self->welcome))
    return;
  gtk_root_set_focus(GTK_ROOT(self), NULL);
  adw_bin_set_child(self->welcome, NULL);
  fill_welcome(self);
}

static void show(GtkWidget *window) {
  fill_welcome(LS_WINDOW(window));
  GTK_WIDGET_CLASS(g_type_class_peek_parent(G_OBJECT_GET_CLASS(window)))->show(window);
}

/* A popover is realized when it first opens. */
static void fill_menu(GtkPopoverMenu *popover, GMenuModel *model) {
  gtk_popover_menu_set_menu_model(popover, model);
}

void ls_window_class_init_pages(GtkWidgetClass *widget_class) {
  widget_class->show = show;
  gtk_widget_class_bind_template_child(widget_class, LsWindow, welcome);
  gtk_widget_class_bind_template_callback(widget_class, fill_menu);
}

void ls_window_init_pages(LsWindow *self) {
  ls_watch(self->pages, "notify::visible-child", fill_welcome, self);
}
