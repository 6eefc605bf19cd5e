/* The window's tests are one program, since they share one display and one pointer. */
#include "app/gui/application.h"
#include "ir/core/remove-tree.h"
#include "tests/gui/driver.h"
#include "tests/support/support.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

/* GLib abandons its first table of quarks once GTK outgrows it. The table is made while the
 * libraries load, and its stack is too short to suppress, so that stretch goes unchecked. */
static void (*pause_at_start)(void)
    __attribute__((section(".preinit_array"), used)) = __lsan_disable;
#endif

/* So that no test reads or writes the user's own. It has to come before GLib looks them up. */
static char *make_home(void) {
  static const char *const folders[] = {"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME",
                                        "XDG_STATE_HOME"};
  char *home = g_dir_make_tmp("loopscope-home-XXXXXX", NULL);
  g_assert_nonnull(home);
  for (gsize i = 0; i < G_N_ELEMENTS(folders); i++) {
    g_autofree char *path = g_build_filename(home, folders[i], NULL);
    g_setenv(folders[i], path, TRUE);
  }
  /* The driver empties these two after each test. */
  g_assert_true(g_str_has_prefix(g_get_user_state_dir(), home));
  g_assert_true(g_str_has_prefix(g_get_user_data_dir(), home));
  return home;
}

int main(int argc, char **argv) {
#ifdef __SANITIZE_ADDRESS__
  __lsan_enable();
#endif
  g_autofree char *home = make_home();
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
  add_tiles_tests();
  add_authoring_tests();
  add_memory_tests();
  add_course_tests();
  add_browsing_tests();
  int status = g_test_run();
  ls_remove_tree(home);
  return status;
}
