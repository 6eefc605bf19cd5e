/* Asking the user for a file or a folder. */
#pragma once

#include <gtk/gtk.h>

/* Asks for a file, and calls @chosen with its path, or with NULL if the user cancels.
 * With a @suggestion it is a file to save. */
typedef void (*LsFileChosen)(void *owner, const char *path);
void ls_choose_file(GtkWidget *owner, const char *title, const char *suggestion,
                    LsFileChosen chosen);
void ls_choose_folder(GtkWidget *owner, const char *title, LsFileChosen chosen);
