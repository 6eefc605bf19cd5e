#include "tests/gui/driver.h"

#include "app/gui/job.h"
#include "app/gui/screenshot.h"
#include "app/gui/script-pane.h"
#include "ir/core/remove-tree.h"
#include "tests/support/support.h"

#include <gdk/x11/gdkx.h>
#include <glib/gstdio.h>

void driver_settle(Driver *driver) {
  gdk_display_sync(gdk_display_get_default());
  while (g_main_context_iteration(NULL, ls_jobs_are_pending()) || ls_jobs_are_pending())
    ;
  if (driver->window)
    ls_window_settle(GTK_WINDOW(driver->window));
}

void driver_send(Driver *driver, const char *format, ...) {
  va_list args;
  va_start(args, format);
  const char *words = ls_vformat(driver->arena, format, args);
  va_end(args);
  g_autoptr(GError) error = NULL;
  int status;
  g_spawn_command_line_sync(ls_format(driver->arena, "xdotool %s", words), NULL, NULL, &status,
                            &error);
  g_assert_no_error(error);
  g_assert_cmpint(status, ==, 0);
  driver_settle(driver);
}

static unsigned long xid_of(void *widget) {
  return gdk_x11_surface_get_xid(gtk_native_get_surface(gtk_widget_get_native(widget)));
}

void driver_focus(Driver *driver) {
  driver_send(driver, "windowfocus %lu", xid_of(driver->window));
}

static void act_at(Driver *driver, void *widget, double x, double y, const char *buttons) {
  GtkNative *native = gtk_widget_get_native(widget);
  double left, top;
  gtk_native_get_surface_transform(native, &left, &top);
  g_assert_true(gtk_widget_translate_coordinates(widget, GTK_WIDGET(native), x, y, &x, &y));
  driver_send(driver, "mousemove --window %lu %d %d %s", xid_of(widget), (int)(left + x),
              (int)(top + y), buttons);
}

void driver_point_at(Driver *driver, void *widget, double x, double y) {
  act_at(driver, widget, x, y, "");
}

void driver_click_at(Driver *driver, void *widget, double x, double y) {
  gboolean is_in_dialog = (void *)gtk_widget_get_root(widget) != driver->window;
  act_at(driver, widget, x, y, "mousedown 1 mouseup 1");
  if (driver->window && is_in_dialog)
    driver_focus(driver);
}

static GtkWidget *search(GtkWidget *widget, GType type, const char *pattern) {
  if (!gtk_widget_get_mapped(widget))
    return NULL;
  if (G_TYPE_CHECK_INSTANCE_TYPE(widget, type) &&
      (!pattern || g_pattern_match_simple(pattern, gtk_label_get_text(GTK_LABEL(widget)))))
    return widget;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
       child = gtk_widget_get_next_sibling(child)) {
    GtkWidget *found = search(child, type, pattern);
    if (found)
      return found;
  }
  return NULL;
}

/* The newest window is looked in first. */
static GtkWidget *find_label(const char *text) {
  GListModel *windows = gtk_window_get_toplevels();
  for (int i = (int)g_list_model_get_n_items(windows) - 1; i >= 0; i--) {
    g_autoptr(GtkWidget) window = g_list_model_get_item(windows, i);
    g_autofree char *anywhere = g_strdup_printf("*%s*", text);
    GtkWidget *found = search(window, GTK_TYPE_LABEL, text);
    if (!found)
      found = search(window, GTK_TYPE_LABEL, anywhere);
    if (found)
      return found;
  }
  return NULL;
}

gboolean driver_shows(const char *text) {
  return find_label(text) != NULL;
}

void driver_click(Driver *driver, const char *text) {
  GtkWidget *label = find_label(text);
  if (!label)
    g_error("no label in view says `%s`", text);
  ls_window_settle(GTK_WINDOW(gtk_widget_get_root(label)));
  driver_click_at(driver, label, gtk_widget_get_width(label) / 2.0,
                  gtk_widget_get_height(label) / 2.0);
}

void *driver_find(void *within, GType type) {
  GtkWidget *found = search(within, type, NULL);
  g_assert_nonnull(found);
  return found;
}

void driver_click_in_text(Driver *driver, GtkTextView *view, const char *text) {
  GtkTextIter end, place;
  gtk_text_buffer_get_end_iter(gtk_text_view_get_buffer(view), &end);
  g_assert_true(gtk_text_iter_backward_search(&end, text, 0, &place, NULL, NULL));
  gtk_text_view_scroll_to_iter(view, &place, 0.2, FALSE, 0, 0);
  driver_settle(driver);
  GdkRectangle box;
  gtk_text_view_get_iter_location(view, &place, &box);
  gtk_text_view_buffer_to_window_coords(view, GTK_TEXT_WINDOW_WIDGET, box.x, box.y, &box.x, &box.y);
  driver_click_at(driver, view, box.x + 1, box.y + box.height / 2.0);
}

void driver_choose_file(Driver *driver, const char *path) {
  GtkWidget *dialog = GTK_WIDGET(gtk_widget_get_root(find_label("Cancel")));
  g_assert_true(GTK_IS_FILE_CHOOSER(dialog));
  g_object_add_weak_pointer(G_OBJECT(dialog), (void **)&dialog);
  ls_window_settle(GTK_WINDOW(dialog));
  driver_send(driver, "windowfocus %lu", xid_of(dialog));
  driver_send(driver, "key ctrl+l");
  driver_send(driver, "key ctrl+a type --delay 0 '%s'", path);
  /* The dialog looks at the file in its own time, and until then it ignores Return. */
  while (dialog)
    driver_send(driver, "key Return sleep 0.05");
  driver_focus(driver);
}

GtkTextView *driver_editor(Driver *driver) {
  return driver_find(driver_find(driver->window, LS_TYPE_SCRIPT_PANE), GTK_TYPE_TEXT_VIEW);
}

const char *driver_text(Driver *driver, GtkTextView *view) {
  char *text;
  g_object_get(gtk_text_view_get_buffer(view), "text", &text, NULL);
  return ls_arena_adopt(driver->arena, text, g_free);
}

const char *driver_tagged(Driver *driver, GtkTextView *view, const char *tag) {
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(view);
  GtkTextTag *wanted = gtk_text_tag_table_lookup(gtk_text_buffer_get_tag_table(buffer), tag);
  g_autoptr(GString) text = g_string_new(NULL);
  GtkTextIter at;
  for (gtk_text_buffer_get_start_iter(buffer, &at); !gtk_text_iter_is_end(&at);
       gtk_text_iter_forward_char(&at))
    if (gtk_text_iter_has_tag(&at, wanted))
      g_string_append_unichar(text, gtk_text_iter_get_char(&at));
  return ls_strdup(driver->arena, text->str);
}

const char *driver_selected(Driver *driver) {
  LsSelectables nodes = ls_document_get_selected(driver->document);
  LsStrings names = {0};
  LS_EACH (node, nodes)
    ls_list_push(driver->arena, &names, node.name);
  return ls_strings_join(driver->arena, names, " ");
}

const char *driver_write(Driver *driver, const char *name, const char *contents, gssize length) {
  const char *path = ls_format(driver->arena, "%s/%s", driver->folder, name);
  g_assert_true(g_file_set_contents(path, contents, length, NULL));
  return path;
}

const char *driver_read(Driver *driver, const char *path) {
  char *contents;
  g_assert_true(g_file_get_contents(path, &contents, NULL, NULL));
  return ls_arena_adopt(driver->arena, contents, g_free);
}

void driver_open(Driver *driver, const char *path) {
  ls_window_open(driver->window, path, NULL);
  driver_settle(driver);
}

const char *driver_open_fixture(Driver *driver, const char *name) {
  const char *original = ls_test_path(ls_format(driver->arena, "fixtures/%s", name));
  const char *copy = driver_write(driver, "script.py", driver_read(driver, original), -1);
  driver_open(driver, copy);
  return copy;
}

/* GTK 4.8 takes its tooltip off a window only after disposing of that, and leaks in doing so. */
static void detach_tooltip(GtkWidget *window) {
  for (GtkWidget *child = gtk_widget_get_first_child(window); child;
       child = gtk_widget_get_next_sibling(child))
    if (g_str_equal(G_OBJECT_TYPE_NAME(child), "GtkTooltipWindow")) {
      gtk_widget_unparent(child);
      return;
    }
}

/* GTK 4.8 leaks when another program, as a later test may start, asks what it has to offer. */
static void empty_clipboards(void) {
  gdk_clipboard_set_content(gdk_display_get_clipboard(gdk_display_get_default()), NULL);
  gdk_clipboard_set_content(gdk_display_get_primary_clipboard(gdk_display_get_default()), NULL);
}

static void run(const void *test) {
  g_autoptr(LsArena) arena = ls_arena_new();
  Driver driver = {.window = ls_window_new(GTK_APPLICATION(g_application_get_default())),
                   .arena = arena,
                   .folder = ls_test_folder()};
  driver.document = g_object_ref(ls_window_get_document(driver.window));
  g_object_add_weak_pointer(G_OBJECT(driver.window), (void **)&driver.window);
  g_signal_connect(driver.window, "unrealize", G_CALLBACK(detach_tooltip), NULL);
  gtk_window_present(GTK_WINDOW(driver.window));
  driver_settle(&driver);
  driver_focus(&driver);

  ((DriverTest)test)(&driver);

  if (driver.window)
    gtk_window_destroy(GTK_WINDOW(driver.window));
  g_assert_null(driver.window);
  empty_clipboards();
  driver_settle(&driver);
  g_assert_finalize_object(driver.document);
  ls_remove_tree(g_get_user_state_dir());
  ls_remove_tree(g_get_user_data_dir());
  g_mkdir(g_get_user_data_dir(), 0700); /* GTK writes its recent files there, in its own time */
}

static void add_to_share(const char *share, const char *name, DriverTest test) {
  const char *wanted = g_getenv("LOOPSCOPE_TEST_SHARE");
  if (!wanted || g_str_equal(wanted, share))
    g_test_add_data_func(name, test, run);
}

/* Meson deals the tests out to several processes, each with a display of its own. */
void driver_add(const char *name, DriverTest test) {
  static int n_added;
  g_autofree char *share = g_strdup_printf("%d", n_added++ % N_SHARES);
  add_to_share(share, name, test);
}

void driver_add_with_file_dialog(const char *name, DriverTest test) {
  add_to_share("file-dialogs", name, test);
}
