#include "ir/load/dump/entry.h"

#include <glib/gstdio.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
  MAX_ENTRIES = 200000,
  MAX_DEPTH = 32
};

typedef struct {
  LsArena *arena;
  GHashTable *visited; /* of "device:inode" */
  LsDumpFolders *folders;
  int n_entries;
} Scan;

/* Runs of digits compare as numbers, so that `2_a` comes before `10_a`. */
static int compare_names(const void *first, const void *second) {
  const char *a = *(const char *const *)first;
  const char *b = *(const char *const *)second;
  while (*a && *b) {
    if (!g_ascii_isdigit(*a) || !g_ascii_isdigit(*b)) {
      if (*a != *b)
        break;
      a++;
      b++;
      continue;
    }
    char *a_end, *b_end;
    guint64 x = g_ascii_strtoull(a, &a_end, 10);
    guint64 y = g_ascii_strtoull(b, &b_end, 10);
    if (x != y)
      return x < y ? -1 : 1;
    a = a_end;
    b = b_end;
  }
  /* Of a pass's two snapshots, the one before it comes first. */
  if (g_str_has_prefix(a, "after.") && g_str_has_prefix(b, "before."))
    return 1;
  if (g_str_has_prefix(a, "before.") && g_str_has_prefix(b, "after."))
    return -1;
  return (guchar)*a - (guchar)*b;
}

/* TileLang keeps its traces in a hidden folder. */
static gboolean is_skipped(const char *name) {
  return (*name == '.' && !g_str_equal(name, ".run_records")) || g_str_equal(name, "__pycache__");
}

static gboolean scan_folder(Scan *self, LsDumpFolder folder, int depth, GError **error) {
  LsArena *arena = self->arena;
  GStatBuf status;
  if (depth > MAX_DEPTH || g_stat(folder.path, &status) != 0 ||
      !g_hash_table_add(self->visited, g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev,
                                                       (uintmax_t)status.st_ino)))
    return TRUE;
  g_autoptr(GDir) listing = g_dir_open(folder.path, 0, depth == 0 ? error : NULL);
  if (!listing)
    return depth > 0;

  LsStrings names = {0}, subfolders = {0};
  for (const char *name; (name = g_dir_read_name(listing)); self->n_entries++)
    if (!is_skipped(name))
      ls_list_push(arena, &names, ls_strdup(arena, name));
  if (self->n_entries > MAX_ENTRIES) {
    g_set_error(error, LS_LOAD_ERROR, LS_LOAD_ERROR_TOO_LARGE,
                "%s: the directory holds more than %d files", folder.path, MAX_ENTRIES);
    return FALSE;
  }
  if (names.len > 1)
    qsort(names.items, names.len, sizeof *names.items, compare_names);
  LS_EACH (name, names) {
    const char *path = ls_format(arena, "%s/%s", folder.path, name);
    /* A pipe or a device would never end; a dangling link is kept, to be reported. */
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
      ls_list_push(arena, &subfolders, name);
    else if (g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_test(path, G_FILE_TEST_EXISTS))
      ls_list_push(arena, &folder.files, name);
  }
  if (folder.files.len > 0)
    ls_list_push(arena, self->folders, folder);
  LS_EACH (name, subfolders) {
    LsDumpFolder inner = {ls_format(arena, "%s/%s", folder.path, name),
                          ls_format(arena, "%s%s%s", folder.name, *folder.name ? "/" : "", name)};
    if (!scan_folder(self, inner, depth + 1, error))
      return FALSE;
  }
  return TRUE;
}

gboolean ls_dump_scan(LsArena *arena, const char *path, LsDumpFolders *folders, GError **error) {
  g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  gsize length = strlen(path);
  while (length > 1 && path[length - 1] == '/')
    length--;
  LsDumpFolder top = {ls_strndup(arena, path, length), ""};
  return scan_folder(&(Scan){arena, visited, folders}, top, 0, error);
}
