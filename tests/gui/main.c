/* The window's tests are one program, since they share one display and one pointer. */
#include "app/gui/application.h"
#include "tests/gui/driver.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

/* GLib abandons its first table of quarks once GTK outgrows it. The table is made while the
 * libraries load, and its stack is too short to suppress, so that stretch goes unchecked. */
static void (*pause_at_start)(void)
    __attribute__((section(".preinit_array"), used)) = __lsan_disable;
#endif

void check_for_leaks(gboolean check G_GNUC_UNUSED) {
#ifdef __SANITIZE_ADDRESS__
  if (check)
    __lsan_enable();
  else
    __lsan_disable();
#endif
}

int main(int argc, char **argv) {
  check_for_leaks(TRUE);
  g_test_init(&argc, &argv, NULL);
  g_autoptr(LsApplication) application = ls_application_new();
  g_assert_true(g_application_register(G_APPLICATION(application), NULL, NULL));
  /* Two clicks of a test may come close together, and are never a double click. */
  g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, "gtk-double-click-time",
               0, "gtk-recent-files-enabled", FALSE, NULL);
  add_view_tests();
  add_editing_tests();
  add_checking_tests();
  add_match_tests();
  return g_test_run();
}
