#include "app/gui/chooser.h"

#include "app/gui/support.h"

static void on_file_response(GtkWidget *owner, int response, GtkFileChooser *chooser) {
  g_autoptr(GFile) file =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(chooser) : NULL;
  LsFileChosen chosen = g_object_get_data(G_OBJECT(chooser), "chosen");
  chosen(owner, file ? g_file_peek_path(file) : NULL);
  g_object_set_data(G_OBJECT(owner), "chooser", NULL);
}

static void choose(GtkWidget *owner, const char *title, GtkFileChooserAction action,
                   const char *suggestion, LsFileChosen chosen) {
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new(
      title, GTK_WINDOW(gtk_widget_get_root(owner)), action, NULL, NULL);
  if (suggestion)
    gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(chooser), suggestion);
  g_object_set_data(G_OBJECT(chooser), "chosen", chosen);
  g_object_set_data_full(G_OBJECT(owner), "chooser", chooser, g_object_unref);
  ls_watch(chooser, "response", on_file_response, owner);
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

void ls_choose_file(GtkWidget *owner, const char *title, const char *suggestion,
                    LsFileChosen chosen) {
  choose(owner, title, suggestion ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_OPEN,
         suggestion, chosen);
}

void ls_choose_folder(GtkWidget *owner, const char *title, LsFileChosen chosen) {
  choose(owner, title, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, NULL, chosen);
}
