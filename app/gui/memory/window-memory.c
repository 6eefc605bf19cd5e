/* Puts the remembered state on the window, and stores it as it changes. Each store starts from what
 * is on disk, since other windows keep theirs in the same file. */
#include "app/gui/memory/window-state.h"
#include "app/gui/support.h"
#include "app/gui/window/window-private.h"

static const struct {
  const char *name;
  AdwColorScheme scheme;
} styles[] = {{"light", ADW_COLOR_SCHEME_FORCE_LIGHT}, {"dark", ADW_COLOR_SCHEME_FORCE_DARK}};

static void show_recent(LsWindow *self, LsStrings paths) {
  g_autoptr(GStrvBuilder) existing = g_strv_builder_new();
  g_menu_remove_all(self->recent_menu);
  LS_EACH (path, paths) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
      continue;
    g_autofree char *name = g_filename_display_basename(path), *folder = ls_describe_folder(path);
    g_autofree char *label = g_strdup_printf("%s  ·  %s", name, folder);
    ls_menu_append_plain(self->recent_menu, label, "win.open-recent",
                         g_variant_new_bytestring(path));
    g_strv_builder_add(existing, path);
  }
  g_strfreev(self->recent_paths);
  self->recent_paths = g_strv_builder_end(existing);
}

static void remember_file(LsWindow *self) {
  const char *path = ls_script_get_path(self->script);
  if (!path || ls_script_get_failure(self->script))
    return;
  g_autoptr(LsArena) arena = ls_arena_new();
  LsWindowState state = ls_window_state_load(arena);
  ls_window_state_add_recent(arena, &state, path);
  ls_window_state_save(&state);
  show_recent(self, state.recent);
}

static void remember_style(LsWindow *self G_GNUC_UNUSED) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsWindowState state = ls_window_state_load(arena);
  state.style = NULL;
  for (gsize i = 0; i < G_N_ELEMENTS(styles); i++)
    if (styles[i].scheme == adw_style_manager_get_color_scheme(adw_style_manager_get_default()))
      state.style = styles[i].name;
  ls_window_state_save(&state);
}

static void remember_layout(LsWindow *self) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsWindowState state = ls_window_state_load(arena);
  gtk_window_get_default_size(GTK_WINDOW(self), &state.width, &state.height);
  state.maximized = gtk_window_is_maximized(GTK_WINDOW(self));
  if (ls_script_is_editable(self->script) && !ls_tutor_get_lesson(self->tutor)) {
    state.sidebar_width = gtk_paned_get_position(self->sidebar_split);
    state.steps_height = gtk_paned_get_position(self->steps_split);
  }
  ls_window_state_save(&state);
}

void ls_window_use_memory(LsWindow *self, const char *path) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsWindowState state = ls_window_state_load(arena);
  if (state.width && state.height)
    gtk_window_set_default_size(GTK_WINDOW(self), state.width, state.height);
  if (state.maximized)
    gtk_window_maximize(GTK_WINDOW(self));
  if (state.sidebar_width && state.steps_height) {
    gtk_paned_set_position(self->sidebar_split, state.sidebar_width);
    gtk_paned_set_position(self->steps_split, state.steps_height);
  }
  for (gsize i = 0; i < G_N_ELEMENTS(styles); i++)
    if (g_strcmp0(styles[i].name, state.style) == 0)
      adw_style_manager_set_color_scheme(adw_style_manager_get_default(), styles[i].scheme);
  show_recent(self, state.recent);
  ls_window_renew_welcome(self);

  ls_watch(self->script, "opened", remember_file, self);
  ls_watch(self->script, "saved", remember_file, self);
  ls_watch(adw_style_manager_get_default(), "notify::color-scheme", remember_style, self);
  ls_watch(self, "unmap", remember_layout, self);
  ls_recovery_bar_start(self->recovery_bar, self->script, path);
}
