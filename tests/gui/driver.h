/* Drives a real window with real key presses and clicks, which xdotool sends through the X server.
 * Every call returns once the window has settled. */
#pragma once

#include "app/gui/window/window.h"

typedef struct {
  LsWindow *window; /* NULL once it has been closed */
  LsDocument *document;
  LsArena *arena;
  const char *folder; /* for the test's files */
} Driver;

typedef void (*DriverTest)(Driver *driver);
void driver_add(const char *name, DriverTest test);

/* GTK 4.8's file chooser leaks on several threads, so these run without the check for leaks. */
void driver_add_with_file_dialog(const char *name, DriverTest test);

/* Each file of tests lists its own. */
void add_view_tests(void);
void add_editing_tests(void);
void add_checking_tests(void);
void add_match_tests(void);
void add_tiles_tests(void);
void add_authoring_tests(void);
void add_memory_tests(void);
void add_course_tests(void);
void add_browsing_tests(void);

void driver_settle(Driver *driver);

/* There is no window manager to hand the focus back when another window closes. */
void driver_focus(Driver *driver);

/* Writes a file in the test's folder and returns its path. @length may be -1. */
const char *driver_write(Driver *driver, const char *name, const char *contents, gssize length);
const char *driver_read(Driver *driver, const char *path);

void driver_open(Driver *driver, const char *path);

/* Opens a copy of a file under fixtures/, and returns the copy's path. */
const char *driver_open_fixture(Driver *driver, const char *name);

/* Runs xdotool with these words, which are split as a shell would split them. */
void driver_send(Driver *driver, const char *format, ...) G_GNUC_PRINTF(2, 3);
#define driver_press(driver, keys) driver_send((driver), "key " keys)

void driver_click_at(Driver *driver, void *widget, double x, double y);
void driver_point_at(Driver *driver, void *widget, double x, double y);

/* Clicks the label in view that is @text, or else has it, in the window or in a dialog. */
void driver_click(Driver *driver, const char *text);

/* Clicks in a text view, at the last place where it has @text. */
void driver_click_in_text(Driver *driver, GtkTextView *view, const char *text);

/* The first widget of @type in @within that is in view; fails if there is none. */
void *driver_find(void *within, GType type);

/* Whether a label in view has @text in it. */
gboolean driver_shows(const char *text);

/* Types @path into the file dialog that is open. */
void driver_choose_file(Driver *driver, const char *path);

GtkTextView *driver_editor(Driver *driver);
const char *driver_text(Driver *driver, GtkTextView *view);

/* The stretches of @view that have the tag called @tag, one after the other. */
const char *driver_tagged(Driver *driver, GtkTextView *view, const char *tag);

/* The names of what is selected, with spaces between. */
const char *driver_selected(Driver *driver);

#define assert_step(driver, step)                                                                  \
  g_assert_cmpint(ls_document_get_step((driver)->document), ==, step)
#define assert_contains(text, part)                                                                \
  g_assert_cmpstr(strstr((text), (part)) ? (part) : (text), ==, (part))
