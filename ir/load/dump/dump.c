/* Each file is opened as an input of its own, on all cores, and its last program becomes a step. */
#include "ir/load/dump/dump.h"

#include "ir/load/dump/entry.h"

#include <string.h>

static void open_entry(void *data, void *cancellable) {
  LsDumpEntry *entry = data;
  if (entry->path && !g_cancellable_is_cancelled(cancellable))
    entry->loaded =
        ls_load_path(entry->path, &(LsLoadOptions){.cancellable = cancellable}, &entry->error);
}

static void open_entries(LsDumpEntries entries, GCancellable *cancellable) {
  GThreadPool *pool =
      g_thread_pool_new(open_entry, cancellable, (int)g_get_num_processors(), FALSE, NULL);
  for (int i = 0; i < entries.len; i++)
    g_thread_pool_push(pool, &entries.items[i], NULL);
  g_thread_pool_free(pool, FALSE, TRUE);
}

/* AutoFuse names a tiling candidate by extending its graph's name, so the parent is the latest
 * earlier graph with the longest name that this one's starts with. Candidates become siblings. */
static int parent_by_name(const LsTimeline *timeline, int parent, const LsOpGraph *graph) {
  int best = parent;
  gsize longest = 0;
  for (int i = parent; i >= 0 && timeline->steps.items[i]->snapshot.graph; i--) {
    const LsStep *step = timeline->steps.items[i];
    const char *name = step->snapshot.graph->name;
    if (strlen(name) > longest && g_str_has_prefix(graph->name, name)) {
      best = i;
      longest = strlen(name);
    }
    if (step->parent < 0)
      break;
  }
  return best;
}

static LsDiag *why_unopened(LsArena *arena, const GError *error) {
  const char *code = "input/unsupported";
  if (error->code == LS_LOAD_ERROR_EMPTY)
    code = "input/truncated";
  else if (error->code == LS_LOAD_ERROR_TOO_LARGE)
    code = "input/too-large";
  return ls_diag_new(arena, code, (LsSpan){0}, "%s", error->message);
}

static void add_step(LsTimeline *timeline, LsDumpEntry *entry, int first_step) {
  LsStep fields = {.title = entry->title, .span = entry->span, .status = LS_STEP_FAILED};
  fields.parent = entry->parent < 0 ? -1 : first_step + entry->parent;
  LsTimeline *loaded = entry->loaded;
  if (loaded) {
    ls_arena_adopt(timeline->arena, loaded, (GDestroyNotify)ls_timeline_unref);
    int shown = ls_timeline_last_shown_step(loaded);
    if (shown >= 0)
      fields.snapshot = *ls_timeline_snapshot(loaded, shown);
    if (shown >= 0 && ls_timeline_count(loaded, LS_SEVERITY_ERROR) == 0)
      fields.status = LS_STEP_OK;
    timeline->dialect = MAX(timeline->dialect, loaded->dialect);
  }
  if (fields.snapshot.graph && !entry->span.source)
    fields.parent = parent_by_name(timeline, fields.parent, fields.snapshot.graph);

  int index = ls_timeline_add_step(timeline, fields)->index;
  for (int i = 0; loaded && i < loaded->diagnostics.len; i++)
    ls_timeline_add_diag(timeline, loaded->diagnostics.items[i], index);
  if (entry->error)
    entry->failure = why_unopened(timeline->arena, entry->error);
  if (entry->failure)
    ls_timeline_add_diag(timeline, entry->failure, index);
  g_clear_error(&entry->error);
}

gboolean ls_load_directory(LsTimeline *timeline, const char *path, const LsLoadOptions *options,
                           GError **error) {
  LsArena *arena = timeline->arena;
  GCancellable *cancellable = options ? options->cancellable : NULL;
  LsDumpFolders folders = {0};
  if (!ls_dump_scan(arena, path, &folders, error))
    return FALSE;
  LsDumpEntries entries = {0};
  LS_EACH (folder, folders) {
    int first = entries.len;
    if (!ls_dump_add_database(timeline, &folder, cancellable) &&
        !ls_dump_list_recording(timeline, &folder, &entries))
      ls_dump_list_numbered(timeline, &folder, &entries);
    g_autofree char *name = g_filename_display_basename(folder.path);
    for (int i = first; folders.len > 1 && *folder.name && i < entries.len; i++)
      entries.items[i].title = ls_format(arena, "%s/%s", name, entries.items[i].title);
  }
  if (entries.len == 0 && timeline->steps.len == 0) {
    g_set_error(error, LS_LOAD_ERROR, LS_LOAD_ERROR_EMPTY, "%s: the directory holds no snapshots",
                path);
    return FALSE;
  }
  open_entries(entries, cancellable);
  int first_step = timeline->steps.len;
  for (int i = 0; i < entries.len; i++)
    add_step(timeline, &entries.items[i], first_step);
  return TRUE;
}
