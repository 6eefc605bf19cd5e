#include "app/course/progress.h"

#include <errno.h>
#include <glib/gstdio.h>

#define GROUP "Progress"

const char *ls_progress_path(LsArena *arena, const LsCourse *course, const LsLesson *lesson) {
  g_autofree char *digest =
      course->folder ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, course->folder, -1) : NULL;
  return ls_format(arena, "%s/loopscope/progress/%.16s/%s.ini", g_get_user_data_dir(),
                   digest ? digest : "built-in", lesson->name);
}

static gboolean load(GKeyFile *file, const char *path, GError **error) {
  if (!g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, error))
    return FALSE;
  if (g_key_file_get_integer(file, GROUP, "format", NULL) == LS_PROGRESS_FORMAT)
    return TRUE;
  g_set_error(error, G_KEY_FILE_ERROR, G_KEY_FILE_ERROR_INVALID_VALUE,
              "this release reads only format %d", LS_PROGRESS_FORMAT);
  return FALSE;
}

static gboolean read_progress(LsArena *arena, const char *path, LsProgress *progress,
                              GError **error) {
  g_autoptr(GKeyFile) file = g_key_file_new();
  if (!g_file_test(path, G_FILE_TEST_EXISTS))
    return TRUE;
  if (!load(file, path, error))
    return FALSE;
  g_autoptr(GError) damage = NULL;
  g_autofree char *text = g_key_file_has_key(file, GROUP, "script", NULL)
                              ? g_key_file_get_string(file, GROUP, "script", &damage)
                              : NULL;
  if (damage) {
    g_propagate_error(error, g_steal_pointer(&damage));
    return FALSE;
  }
  int n_hints = g_key_file_get_integer(file, GROUP, "hints", NULL);
  *progress = (LsProgress){.is_finished = g_key_file_get_boolean(file, GROUP, "finished", NULL),
                           .n_hints = MAX(n_hints, 0),
                           .saw_solution = g_key_file_get_boolean(file, GROUP, "solution", NULL),
                           .text = ls_strdup(arena, text)};
  return TRUE;
}

LsProgress ls_progress_read(LsArena *arena, const char *path, GError **error) {
  LsProgress progress = {0};
  g_autofree char *name = g_filename_display_name(path);
  if (!read_progress(arena, path, &progress, error))
    g_prefix_error(error, "cannot read %s: ", name);
  return progress;
}

static gboolean make_way(const char *path) {
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autofree char *folder = g_path_get_dirname(path);
  if (read_progress(arena, path, &(LsProgress){0}, NULL))
    return g_mkdir_with_parents(folder, 0700) == 0;
  for (int number = 1;; number++) {
    const char *aside = ls_format(arena, "%s.unread-%d", path, number);
    if (!g_file_test(aside, G_FILE_TEST_EXISTS))
      return g_rename(path, aside) == 0;
  }
}

gboolean ls_progress_write(const char *path, LsProgress progress, GError **error) {
  if (!make_way(path)) {
    int cause = errno;
    g_autofree char *name = g_filename_display_name(path);
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(cause), "cannot write %s: %s", name,
                g_strerror(cause));
    return FALSE;
  }
  g_autoptr(GKeyFile) file = g_key_file_new();
  g_key_file_set_integer(file, GROUP, "format", LS_PROGRESS_FORMAT);
  g_key_file_set_boolean(file, GROUP, "finished", progress.is_finished);
  g_key_file_set_integer(file, GROUP, "hints", progress.n_hints);
  g_key_file_set_boolean(file, GROUP, "solution", progress.saw_solution);
  if (progress.text)
    g_key_file_set_string(file, GROUP, "script", progress.text);
  return g_key_file_save_to_file(file, path, error);
}
