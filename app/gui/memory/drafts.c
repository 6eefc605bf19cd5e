#include "app/gui/memory/drafts.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#define VERSION 1
#define SUFFIX ".draft"

struct LsDraftSlot {
  char *path, *lock_path;
  int lock;
  GThreadPool *writer; /* of one thread; each item is the file's contents, or "" to remove it */
};

static char *drafts_folder(void) {
  return g_build_filename(g_get_user_state_dir(), "loopscope", "drafts", NULL);
}

static void write_contents(void *item, void *data) {
  const LsDraftSlot *slot = data;
  g_autofree char *contents = item;
  if (*contents)
    g_file_set_contents_full(slot->path, contents, -1,
                             G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0600,
                             NULL);
  else
    g_unlink(slot->path);
}

/* NULL if another window holds it. */
static LsDraftSlot *lock_slot(const char *path) {
  g_autofree char *lock_path = g_strconcat(path, ".lock", NULL);
  int lock = g_open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (lock < 0)
    return NULL;
  if (flock(lock, LOCK_EX | LOCK_NB) != 0) {
    close(lock);
    return NULL;
  }
  LsDraftSlot *slot = g_new(LsDraftSlot, 1);
  *slot = (LsDraftSlot){g_strdup(path), g_steal_pointer(&lock_path), lock,
                        g_thread_pool_new(write_contents, slot, 1, FALSE, NULL)};
  return slot;
}

LsDraftSlot *ls_draft_slot_new(void) {
  g_autofree char *folder = drafts_folder(), *name = g_uuid_string_random();
  g_autofree char *path = g_strconcat(folder, G_DIR_SEPARATOR_S, name, SUFFIX, NULL);
  return g_mkdir_with_parents(folder, 0700) == 0 ? lock_slot(path) : NULL;
}

void ls_draft_slot_free(LsDraftSlot *slot) {
  g_thread_pool_free(slot->writer, FALSE, TRUE);
  g_unlink(slot->lock_path);
  close(slot->lock);
  g_free(slot->path);
  g_free(slot->lock_path);
  g_free(slot);
}

void ls_draft_slot_write(LsDraftSlot *slot, const LsScriptDraft *draft) {
  g_autoptr(GKeyFile) file = g_key_file_new();
  g_key_file_set_integer(file, "Loopscope", "version", VERSION);
  g_key_file_set_string(file, "Draft", "name", draft->name);
  g_key_file_set_int64(file, "Draft", "time", draft->time);
  g_autofree char *absolute = draft->path ? g_canonicalize_filename(draft->path, NULL) : NULL;
  g_autofree char *uri = absolute ? g_filename_to_uri(absolute, NULL, NULL) : NULL;
  if (uri)
    g_key_file_set_string(file, "Draft", "file", uri);
  if (draft->etag)
    g_key_file_set_string(file, "Draft", "file-version", draft->etag);
  g_key_file_set_string(file, "Draft", "text", draft->text);
  g_thread_pool_push(slot->writer, g_key_file_to_data(file, NULL, NULL), NULL);
}

void ls_draft_slot_erase(LsDraftSlot *slot) {
  g_thread_pool_push(slot->writer, g_strdup(""), NULL);
}

static const char *read_string(LsArena *arena, GKeyFile *file, const char *key) {
  return ls_arena_adopt(arena, g_key_file_get_string(file, "Draft", key, NULL), g_free);
}

static gboolean read_draft(LsArena *arena, const char *path, LsScriptDraft *draft) {
  g_autoptr(GKeyFile) file = g_key_file_new();
  if (!g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, NULL) ||
      g_key_file_get_integer(file, "Loopscope", "version", NULL) != VERSION)
    return FALSE;
  const char *uri = read_string(arena, file, "file");
  *draft = (LsScriptDraft){
      .name = read_string(arena, file, "name"),
      .path = uri ? ls_arena_adopt(arena, g_filename_from_uri(uri, NULL, NULL), g_free) : NULL,
      .etag = read_string(arena, file, "file-version"),
      .text = read_string(arena, file, "text"),
      .time = g_key_file_get_int64(file, "Draft", "time", NULL)};
  return draft->name && draft->text;
}

static gboolean is_better(const LsScriptDraft *draft, const LsScriptDraft *other,
                          const char *path) {
  int matches =
      (path && g_strcmp0(draft->path, path) == 0) - (path && g_strcmp0(other->path, path) == 0);
  return matches ? matches > 0 : draft->time > other->time;
}

LsDraftSlot *ls_draft_slot_adopt(LsArena *arena, const char *path, LsScriptDraft *draft) {
  g_autofree char *folder = drafts_folder();
  g_autofree char *wanted = path ? g_canonicalize_filename(path, NULL) : NULL;
  g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
  LsDraftSlot *best = NULL;
  for (const char *name; entries && (name = g_dir_read_name(entries));) {
    g_autofree char *entry = g_build_filename(folder, name, NULL);
    g_autoptr(LsDraftSlot) slot = g_str_has_suffix(name, SUFFIX) ? lock_slot(entry) : NULL;
    LsScriptDraft found;
    if (!slot || !read_draft(arena, entry, &found) || (best && !is_better(&found, draft, wanted)))
      continue;
    g_clear_pointer(&best, ls_draft_slot_free);
    best = g_steal_pointer(&slot);
    *draft = found;
  }
  return best;
}
