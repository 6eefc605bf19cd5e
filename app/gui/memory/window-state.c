#include "app/gui/memory/window-state.h"

#define VERSION 1
#define MAX_PIXELS 16384

static char *state_path(void) {
  return g_build_filename(g_get_user_state_dir(), "loopscope", "window.ini", NULL);
}

/* The version is 0 if there is no file that can be read. */
static GKeyFile *read_file(int *version) {
  g_autofree char *path = state_path();
  GKeyFile *file = g_key_file_new();
  g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, NULL);
  *version = g_key_file_get_integer(file, "Loopscope", "version", NULL);
  return file;
}

static int read_pixels(GKeyFile *file, const char *key) {
  int pixels = g_key_file_get_integer(file, "Window", key, NULL);
  return pixels > 0 && pixels <= MAX_PIXELS ? pixels : 0;
}

LsWindowState ls_window_state_load(LsArena *arena) {
  int version;
  g_autoptr(GKeyFile) file = read_file(&version);
  if (version != VERSION)
    return (LsWindowState){0};
  g_autofree char *style = g_key_file_get_string(file, "Window", "style", NULL);
  LsWindowState state = {.width = read_pixels(file, "width"),
                         .height = read_pixels(file, "height"),
                         .maximized = g_key_file_get_boolean(file, "Window", "maximized", NULL),
                         .sidebar_width = read_pixels(file, "sidebar-width"),
                         .steps_height = read_pixels(file, "steps-height"),
                         .style = ls_strdup(arena, style)};
  /* As URIs, since a path need not be UTF-8. */
  g_auto(GStrv) uris = g_key_file_get_string_list(file, "Files", "recent", NULL, NULL);
  for (char **uri = uris; uri && *uri && state.recent.len < LS_MAX_RECENT_FILES; uri++) {
    g_autofree char *path = g_filename_from_uri(*uri, NULL, NULL);
    if (path)
      ls_list_push(arena, &state.recent, ls_strdup(arena, path));
  }
  return state;
}

gboolean ls_window_state_save(const LsWindowState *state) {
  int version;
  g_key_file_unref(read_file(&version));
  if (version > VERSION)
    return FALSE;
  g_autoptr(GKeyFile) file = g_key_file_new();
  g_key_file_set_integer(file, "Loopscope", "version", VERSION);
  g_key_file_set_integer(file, "Window", "width", state->width);
  g_key_file_set_integer(file, "Window", "height", state->height);
  g_key_file_set_boolean(file, "Window", "maximized", state->maximized);
  g_key_file_set_integer(file, "Window", "sidebar-width", state->sidebar_width);
  g_key_file_set_integer(file, "Window", "steps-height", state->steps_height);
  if (state->style)
    g_key_file_set_string(file, "Window", "style", state->style);
  g_autoptr(GPtrArray) uris = g_ptr_array_new_with_free_func(g_free);
  LS_EACH (path, state->recent)
    g_ptr_array_add(uris, g_filename_to_uri(path, NULL, NULL));
  if (uris->len > 0)
    g_key_file_set_string_list(file, "Files", "recent", (const char *const *)uris->pdata,
                               uris->len);

  g_autofree char *path = state_path(), *folder = g_path_get_dirname(path);
  g_autofree char *text = g_key_file_to_data(file, NULL, NULL);
  return g_mkdir_with_parents(folder, 0700) == 0 &&
         g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
}

void ls_window_state_add_recent(LsArena *arena, LsWindowState *state, const char *path) {
  const char *absolute = ls_arena_adopt(arena, g_canonicalize_filename(path, NULL), g_free);
  LsStrings recent = {0};
  ls_list_push(arena, &recent, absolute);
  LS_EACH (older, state->recent)
    if (!g_str_equal(older, absolute) && recent.len < LS_MAX_RECENT_FILES)
      ls_list_push(arena, &recent, older);
  state->recent = recent;
}
