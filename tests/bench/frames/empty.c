/* The peer for the first frame: a libadwaita window of the same size, with only its header bar.
 * It exits once it has been painted. */
#include <adwaita.h>
#include <stdlib.h>

static void finish(void) {
  gdk_display_sync(gdk_display_get_default());
  _Exit(EXIT_SUCCESS);
}

static void on_activate(GtkApplication *application) {
  GtkWidget *content = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
  gtk_box_append(GTK_BOX(content), adw_header_bar_new());
  GtkWidget *window =
      g_object_new(ADW_TYPE_APPLICATION_WINDOW, "application", application, "title", "Empty",
                   "default-width", 1280, "default-height", 780, "content", content, NULL);
  gtk_window_present(GTK_WINDOW(window));
  g_signal_connect(gtk_widget_get_frame_clock(window), "after-paint", finish, NULL);
}

int main(int argc, char **argv) {
  g_autoptr(AdwApplication) application =
      adw_application_new("org.loopscope.Empty", G_APPLICATION_NON_UNIQUE);
  g_signal_connect(application, "activate", G_CALLBACK(on_activate), NULL);
  return g_application_run(G_APPLICATION(application), argc, argv);
}
