#include "app/gui/script-file.h"

#include "ir/timeline/lowering.h"

static const char *read_etag(LsArena *arena, const char *path) {
  g_autoptr(GFile) location = g_file_new_for_path(path);
  g_autoptr(GFileInfo) info =
      g_file_query_info(location, G_FILE_ATTRIBUTE_ETAG_VALUE, G_FILE_QUERY_INFO_NONE, NULL, NULL);
  return info ? ls_strdup(arena, g_file_info_get_etag(info)) : NULL;
}

void ls_script_file_read(LsArena *arena, LsScriptFile *file, GCancellable *cancellable) {
  g_autoptr(GError) error = NULL;
  LsLoadOptions options = {.trace_path = file->trace, .cancellable = cancellable};
  if (file->text) {
    const char *name = file->path ? file->path : file->name;
    file->timeline = ls_load_text(name, file->text, -1, &options, &error);
  } else {
    file->etag = read_etag(arena, file->path);
    file->timeline = ls_load_path(file->path, &options, &error);
  }
  if (!file->timeline) {
    file->failure = ls_strdup(arena, error->message);
    return;
  }
  ls_arena_adopt(arena, file->timeline, (GDestroyNotify)ls_timeline_unref);
  if (file->lower)
    ls_timeline_add_lowering(file->timeline);
}

void ls_script_file_write(LsArena *arena, LsScriptFile *file) {
  g_autoptr(GFile) location = g_file_new_for_path(file->path);
  g_autoptr(GError) error = NULL;
  g_autofree char *etag = NULL;
  if (g_file_replace_contents(location, file->text, strlen(file->text), file->etag, FALSE,
                              G_FILE_CREATE_NONE, &etag, NULL, &error))
    file->etag = ls_strdup(arena, etag);
  else if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG))
    file->failure = "Another program has changed the file since it was opened. Use Save As to "
                    "keep your version.";
  else
    file->failure = ls_strdup(arena, error->message);
}
