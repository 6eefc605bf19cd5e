/* What outlives a window: its state, and unsaved text. */
#include "app/gui/memory/window-state.h"
#include "tests/gui/driver.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>

static const char *in_state_folder(Driver *driver, const char *name) {
  const char *folder = ls_format(driver->arena, "%s/loopscope", g_get_user_state_dir());
  g_mkdir_with_parents(ls_format(driver->arena, "%s/drafts", folder), 0700);
  return ls_format(driver->arena, "%s/%s", folder, name);
}

static void put_sample(Driver *driver, const char *sample, const char *name) {
  const char *text =
      driver_read(driver, ls_test_path(ls_format(driver->arena, "fixtures/window/%s", sample)));
  g_assert_true(g_file_set_contents(in_state_folder(driver, name), text, -1, NULL));
}

static gboolean some_draft_has(Driver *driver, const char *text) {
  const char *folder = in_state_folder(driver, "drafts");
  g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
  for (const char *name; (name = g_dir_read_name(entries));) {
    g_autofree char *contents = NULL;
    if (g_str_has_suffix(name, ".draft") &&
        g_file_get_contents(ls_format(driver->arena, "%s/%s", folder, name), &contents, NULL,
                            NULL) &&
        strstr(contents, text))
      return TRUE;
  }
  return FALSE;
}

/* The real program, in a process of its own, gets typed into and then killed. */
static void type_and_kill(Driver *driver, const char *path, const char *text) {
  const char *program =
      ls_format(driver->arena, "%s/app/loopscope-gui", g_getenv("G_TEST_BUILDDIR"));
  g_autoptr(GSubprocess) process =
      g_subprocess_new(G_SUBPROCESS_FLAGS_NONE, NULL, program, path, NULL);
  driver_send(driver, "search --sync --onlyvisible --name '^killed.py' windowfocus --sync");
  driver_send(driver, "key ctrl+e ctrl+End type --delay 0 '%s'", text);
  while (!some_draft_has(driver, text)) {
    g_assert_nonnull(g_subprocess_get_identifier(process));
    g_usleep(G_USEC_PER_SEC / 20);
  }
  g_subprocess_send_signal(process, SIGKILL);
  g_subprocess_wait(process, NULL, NULL);
  driver_focus(driver);
}

static void test_recovery_after_a_kill(Driver *driver) {
  const char *original = driver_read(driver, ls_test_path("fixtures/schedules/blur.py"));
  const char *path = driver_write(driver, "killed.py", original, -1);
  type_and_kill(driver, path, "sch.unroll(y_1)");
  g_assert_cmpstr(driver_read(driver, path), ==, original);

  ls_window_use_memory(driver->window, NULL);
  driver_settle(driver);
  g_assert_true(driver_shows("“killed.py” had unsaved edits"));
  driver_click(driver, "Restore");
  const char *edited = ls_format(driver->arena, "%ssch.unroll(y_1)", original);
  g_assert_cmpstr(driver_text(driver, driver_editor(driver)), ==, edited);
  g_assert_true(driver_shows("• killed.py"));
  g_assert_false(driver_shows("had unsaved edits"));

  driver_press(driver, "ctrl+s");
  g_assert_cmpstr(driver_read(driver, path), ==, edited);
  driver_press(driver, "ctrl+w");
  g_assert_false(some_draft_has(driver, "unroll"));
}

static void test_stored_drafts(Driver *driver) {
  put_sample(driver, "unsaved-1.draft", "drafts/a.draft");
  g_file_set_contents(in_state_folder(driver, "drafts/b.draft"),
                      "[Loopscope]\nversion=2\n[Draft]\nname=later.py\ntext=x\n", -1, NULL);
  g_file_set_contents(in_state_folder(driver, "drafts/c.draft"), "\xff[", -1, NULL);
  ls_window_use_memory(driver->window, NULL);
  driver_settle(driver);
  driver_click(driver, "Restore");
  assert_contains(driver_text(driver, driver_editor(driver)), "\n# Half done: “B” = 2 × A\n");
  g_assert_true(driver_shows("input/syntax"));
  g_assert_false(driver_shows("had unsaved edits"));

  /* A draft whose window is open has not been left behind. */
  LsWindow *other = ls_window_new(gtk_window_get_application(GTK_WINDOW(driver->window)));
  ls_window_use_memory(other, NULL);
  gtk_window_present(GTK_WINDOW(other));
  driver_settle(driver);
  g_assert_false(driver_shows("had unsaved edits"));
  gtk_window_destroy(GTK_WINDOW(other));
  g_assert_true(some_draft_has(driver, "Half done"));
  g_assert_true(some_draft_has(driver, "later.py"));
}

static void test_window_state(Driver *driver) {
  put_sample(driver, "window-1.ini", "window.ini");
  ls_window_use_memory(driver->window, NULL);
  driver_settle(driver);
  g_assert_true(driver_shows("/usr/bin"));
  g_assert_false(driver_shows("café.py"));
  const char *path = driver_open_fixture(driver, "schedules/blur.py");
  GtkWidget *steps = gtk_widget_get_ancestor(GTK_WIDGET(driver_editor(driver)), GTK_TYPE_PANED);
  GtkPaned *sidebar = GTK_PANED(gtk_widget_get_parent(steps));
  g_assert_true(adw_style_manager_get_dark(adw_style_manager_get_default()));
  g_assert_cmpint(gtk_paned_get_position(sidebar), ==, 260);
  g_action_group_change_action_state(G_ACTION_GROUP(g_application_get_default()), "style",
                                     g_variant_new_string("default"));
  gtk_paned_set_position(sidebar, 250);
  driver_press(driver, "ctrl+w");

  LsWindowState state = ls_window_state_load(driver->arena);
  g_assert_cmpint(state.width, ==, 1100);
  g_assert_cmpint(state.sidebar_width, ==, 250);
  g_assert_null(state.style);
  g_assert_cmpstr(ls_strings_join(driver->arena, state.recent, " "), ==,
                  ls_format(driver->arena, "%s /usr/bin/env /no/such folder/café.py", path));

  const char *later = "[Loopscope]\nversion=2\n[Window]\nwidth=900\n";
  g_file_set_contents(in_state_folder(driver, "window.ini"), later, -1, NULL);
  g_assert_cmpint(ls_window_state_load(driver->arena).width, ==, 0);
  g_assert_false(ls_window_state_save(&state));
  g_assert_cmpstr(driver_read(driver, in_state_folder(driver, "window.ini")), ==, later);
}

static void test_failed_saves(Driver *driver) {
  const char *path = driver_open_fixture(driver, "schedules/blur.py");
  const char *original = driver_read(driver, path);
  driver_send(driver, "key ctrl+e type '#'");

  /* A limit on the size of files stands in for a disk that fills up. */
  struct rlimit usual;
  getrlimit(RLIMIT_FSIZE, &usual);
  g_assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max});
  driver_press(driver, "ctrl+s");
  setrlimit(RLIMIT_FSIZE, &usual);
  g_assert_true(driver_shows("could not be written: File too large"));
  driver_click(driver, "Close");
  g_assert_cmpstr(driver_read(driver, path), ==, original);

  g_chmod(path, 0444);
  driver_press(driver, "ctrl+s");
  g_assert_true(driver_shows("The file is read-only"));
  driver_click(driver, "Close");
  g_assert_true(driver_shows("• script.py"));
}

static void test_save_through_a_link(Driver *driver) {
  const char *target = driver_open_fixture(driver, "schedules/blur.py");
  const char *link = ls_format(driver->arena, "%s/link.py", driver->folder);
  g_assert_cmpint(symlink(target, link), ==, 0);
  driver_open(driver, link);
  driver_send(driver, "key ctrl+e ctrl+End type '# mine'");
  driver_press(driver, "ctrl+s");
  g_assert_true(g_file_test(link, G_FILE_TEST_IS_SYMLINK));
  assert_contains(driver_read(driver, target), "# mine");
}

void add_memory_tests(void) {
  driver_add("/memory/recovery-after-a-kill", test_recovery_after_a_kill);
  driver_add("/memory/stored-drafts", test_stored_drafts);
  driver_add("/memory/window-state", test_window_state);
  driver_add("/memory/failed-saves", test_failed_saves);
  driver_add("/memory/save-through-a-link", test_save_through_a_link);
}
