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

static int rank_of_word(const char *rest) {
  if (g_str_has_prefix(rest, "before.") || g_str_has_prefix(rest, "input."))
    return -1;
  return g_str_has_prefix(rest, "final.");
}

/* Runs of digits compare as numbers, so that `2_a` comes before `10_a`. */
static int compare_naturally(const char *a, const char *b) {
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
  /* Where names part at one of these words, the word gives the order. */
  int order = rank_of_word(a) - rank_of_word(b);
  return order ? order : (guchar)*a - (guchar)*b;
}

static int compare_names(const void *a, const void *b) {
  return compare_naturally(*(const char *const *)a, *(const char *const *)b);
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

static gboolean is_phase(const LsDumpFolder *folder) {
  LS_EACH (name, folder->files)
    if (g_ascii_isdigit(*name) && (strstr(name, "_before.") || strstr(name, "_after.")))
      return *folder->name != '\0';
  return FALSE;
}

/* The folder above @folder, and after it the "run2_" that marks a later compilation. */
static const char *compilation_of(LsArena *arena, const LsDumpFolder *folder) {
  const char *name = strrchr(folder->path, '/') + 1;
  gsize n_digits = g_str_has_prefix(name, "run") ? strspn(name + strlen("run"), "0123456789") : 0;
  return ls_strndup(arena, folder->path,
                    name - folder->path + (n_digits ? strlen("run") + n_digits : 0));
}

static int compare_base_names(const void *a, const void *b) {
  return compare_naturally(strchr(*(const char *const *)a, '/'),
                           strchr(*(const char *const *)b, '/'));
}

void ls_dump_join_phases(LsArena *arena, LsDumpFolders *folders) {
  g_autoptr(GHashTable) positions = g_hash_table_new(g_str_hash, g_str_equal);
  LsDumpFolders joined = {0};
  LsIntegers compilations = {0};
  LS_EACH (folder, *folders) {
    if (!is_phase(&folder)) {
      ls_list_push(arena, &joined, folder);
      continue;
    }
    const char *key = compilation_of(arena, &folder);
    const char *phase = strrchr(folder.path, '/') + 1;
    if (!g_hash_table_contains(positions, key)) {
      g_hash_table_insert(positions, (char *)key, GINT_TO_POINTER(joined.len));
      ls_list_push(arena, &compilations, joined.len);
      ls_list_push(arena, &joined,
                   (LsDumpFolder){ls_strndup(arena, folder.path, phase - 1 - folder.path), ""});
    }
    LsDumpFolder *run = &joined.items[GPOINTER_TO_INT(g_hash_table_lookup(positions, key))];
    LS_EACH (name, folder.files)
      ls_list_push(arena, &run->files, ls_format(arena, "%s/%s", phase, name));
  }
  LS_EACH (position, compilations) {
    LsStrings files = joined.items[position].files;
    qsort(files.items, files.len, sizeof *files.items, compare_base_names);
  }
  *folders = joined;
}
