/* Small things that several widgets need. */
#pragma once

#include "render/graph/palette.h"

#include <adwaita.h>
#include <gtksourceview/gtksource.h>

#define LS_APPLICATION_ID "org.loopscope.Loopscope"
#define LS_RESOURCE(name) "/org/loopscope/Loopscope/" name

/* Calls @handler with @owner as its first argument, for as long as @owner lives. */
#define ls_watch(source, signal, handler, owner)                                                   \
  g_signal_connect_object((source), (signal), G_CALLBACK(handler), (owner), G_CONNECT_SWAPPED)

/* Defines a signal without arguments. */
void ls_add_signal(GType type, const char *name);

/* Pango markup for a message, with the names between backticks set as code. The caller frees it. */
char *ls_message_markup(const char *message);

/* Also begins each line with a capital, which messages lack. */
void ls_label_set_message(GtkLabel *label, const char *message);

/* A status page takes markup, and @text is plain. */
void ls_status_page_explain(AdwStatusPage *page, const char *title, const char *text);

/* A tooltip that changes often. Setting one of GTK's own asks the display where the pointer is.
 * @markup may be NULL. */
void ls_widget_set_hint(void *widget, const char *markup);

/* Gives @widget the style class @name, or takes it away. */
void ls_widget_set_class(void *widget, const char *name, gboolean wanted);

void ls_box_clear(GtkBox *box);

/* Adds an item whose label has no mnemonic, whatever underscores are in it. */
void ls_menu_append_plain(GMenu *menu, const char *label, const char *action, GVariant *target);

/* The folder of @path for display, with `~` for the home folder. The caller frees it. */
char *ls_describe_folder(const char *path);

/* Lists @names in a drop-down of strings, unless it has just those already. */
void ls_drop_down_show(GtkDropDown *drop_down, LsStrings names, int selected);

gboolean ls_is_dark(void);
GdkRGBA ls_rgba(guint32 colour, float opacity);

const char *ls_severity_icon(LsSeverity severity);

/* The style class that gives its colour. */
const char *ls_severity_class(LsSeverity severity);

/* Shows @text for a moment at the foot of the window that holds @widget. */
void ls_toast(GtkWidget *widget, const char *text);

/* Says that @path has been exported, or why not. */
void ls_toast_export(GtkWidget *widget, const char *path, const char *failure);
