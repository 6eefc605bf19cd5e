#include "app/gui/document/script-file.h"

#include "ir/load/dump/entry.h"
#include "ir/timeline/lowering.h"

#include <glib/gstdio.h>

/* It changes when any file in or below the folder does. */
static const char *read_folder_etag(LsArena *arena, const char *path) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA1);
  LsDumpFolders folders = {0};
  ls_dump_scan(scratch, path, &folders, NULL);
  LS_EACH (folder, folders)
    LS_EACH (name, folder.files) {
      const char *file = ls_format(scratch, "%s/%s", folder.path, name);
      GStatBuf status = {0};
      g_stat(file, &status);
      const gint64 version[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
      g_checksum_update(sum, (const guchar *)file, -1);
      g_checksum_update(sum, (const guchar *)version, sizeof version);
    }
  return ls_strdup(arena, g_checksum_get_string(sum));
}

static const char *read_etag(LsArena *arena, const char *path) {
  if (g_file_test(path, G_FILE_TEST_IS_DIR))
    return read_folder_etag(arena, path);
  g_autoptr(GFile) location = g_file_new_for_path(path);
  g_autoptr(GFileInfo) info =
      g_file_query_info(location, G_FILE_ATTRIBUTE_ETAG_VALUE, G_FILE_QUERY_INFO_NONE, NULL, NULL);
  return info ? ls_strdup(arena, g_file_info_get_etag(info)) : NULL;
}

void ls_script_file_read(LsArena *arena, LsScriptFile *file, GCancellable *cancellable) {
  g_autoptr(GError) error = NULL;
  LsLoadOptions options = {.trace_path = file->trace,
                           .cancellable = cancellable,
                           .on_demand = TRUE,
                           .earlier = file->earlier};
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
  if (file->compiling && ls_timeline_last_shown_step(file->timeline) >= 0) {
    LsCompileOptions compiling = *file->compiling;
    compiling.cancellable = cancellable;
    ls_timeline_compile(file->timeline, compiling);
  }
  if (file->lower)
    ls_timeline_add_lowering(file->timeline);
}

void ls_script_file_read_if_changed(LsArena *arena, LsScriptFile *file, GCancellable *cancellable) {
  if (g_strcmp0(file->etag, read_etag(arena, file->path)) != 0)
    ls_script_file_read(arena, file, cancellable);
}

const char *ls_script_file_first_fault(const LsScriptFile *file) {
  for (int i = 0; file->timeline && i < file->timeline->diagnostics.len; i++)
    if (file->timeline->diagnostics.items[i]->severity == LS_SEVERITY_ERROR)
      return file->timeline->diagnostics.items[i]->message;
  return file->failure;
}

static const char *explain_failure(LsArena *arena, const GError *error) {
  switch (error->code) {
  case G_FILE_ERROR_NOSPC:
    return "The disk is full.";
  case G_FILE_ERROR_ROFS:
    return "The disk is read-only.";
  case G_FILE_ERROR_ACCES:
  case G_FILE_ERROR_PERM:
    return "You are not allowed to write in that folder.";
  case G_FILE_ERROR_NOENT:
  case G_FILE_ERROR_NOTDIR:
    return "That folder no longer exists.";
  default: /* the rest of the message names a temporary file */
    return ls_format(arena, "The file could not be written%s.",
                     strrchr(error->message, ':') ? strrchr(error->message, ':') : "");
  }
}

static const char *check_replaceable(LsArena *arena, const LsScriptFile *file,
                                     const GStatBuf *status) {
  if (!S_ISREG(status->st_mode))
    return "That is not an ordinary file.";
  if (!(status->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) || g_access(file->path, W_OK) != 0)
    return "The file is read-only.";
  if (file->etag && g_strcmp0(file->etag, read_etag(arena, file->path)) != 0)
    return "Another program has changed the file since it was opened.";
  return NULL;
}

/* Not g_file_replace_contents(), which leaves the file cut short when the disk fills up. */
void ls_script_file_write(LsArena *arena, LsScriptFile *file) {
  GStatBuf status;
  gboolean exists = g_stat(file->path, &status) == 0;
  file->failure = exists ? check_replaceable(arena, file, &status) : NULL;
  if (file->failure)
    return;
  g_autofree char *behind_links = realpath(file->path, NULL);
  const char *path = behind_links ? behind_links : file->path;
  int mode = exists ? (int)(status.st_mode & 07777) : 0666;
  g_autoptr(GError) error = NULL;
  if (!g_file_set_contents_full(path, file->text, -1,
                                G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, mode,
                                &error)) {
    file->failure = explain_failure(arena, error);
    return;
  }
  if (exists)
    g_chmod(path, mode); /* which the umask may have cut */
  file->etag = read_etag(arena, file->path);
}
