#include "ir/core/remove-tree.h"

#include <glib/gstdio.h>

void ls_remove_tree(const char *path) {
  g_autoptr(GDir) folder =
      g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open(path, 0, NULL);
  for (const char *name; folder && (name = g_dir_read_name(folder));) {
    g_autofree char *child = g_build_filename(path, name, NULL);
    ls_remove_tree(child);
  }
  g_remove(path);
}
