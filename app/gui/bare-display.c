#include "app/gui/bare-display.h"

void ls_do_without_session_bus(void) {
  const char *runtime = g_getenv("XDG_RUNTIME_DIR");
  g_autofree char *socket = runtime ? g_build_filename(runtime, "bus", NULL) : NULL;
  g_autofree char *launcher = g_find_program_in_path("dbus-launch");
  if (!g_getenv("DBUS_SESSION_BUS_ADDRESS") && !g_getenv("AT_SPI_BUS_ADDRESS") && !launcher &&
      !(socket && g_file_test(socket, G_FILE_TEST_EXISTS)))
    g_setenv("GTK_A11Y", "none", FALSE);
}

void ls_do_without_compositor(GdkDisplay *display) {
  static const char square[] =
      "popover > contents, tooltip { box-shadow: none; border-radius: 0; }"
      "popover > contents { border: 1px solid alpha(currentColor, 0.35); }";
  if (gdk_display_is_composited(display))
    return;
  g_autoptr(GtkCssProvider) provider = gtk_css_provider_new();
  gtk_css_provider_load_from_data(provider, square, -1);
  gtk_style_context_add_provider_for_display(display, GTK_STYLE_PROVIDER(provider),
                                             GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
}
