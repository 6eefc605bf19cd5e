/* Each file is a deferred step: it is opened as an input of its own, and gives its last program. */
#include "ir/load/dump/dump.h"

#include "ir/load/decode.h"
#include "ir/load/dump/entry.h"
#include "ir/load/printed.h"
#include "ir/load/sycl/sycl.h"
#include "ir/text/read.h"
#include "ir/timeline/deferred.h"

#include <glib/gstdio.h>
#include <stdint.h>
#include <string.h>

enum {
  HEAD_BYTES = 4096
};

static LsDiag *why_unopened(LsArena *arena, const GError *error) {
  const char *code = "input/unsupported";
  if (error->code == LS_LOAD_ERROR_EMPTY)
    code = "input/truncated";
  else if (error->code == LS_LOAD_ERROR_TOO_LARGE)
    code = "input/too-large";
  return ls_diag_new(arena, code, (LsSpan){0}, "%s", error->message);
}

void ls_dump_add_text(LsTimeline *reading, const LsSource *source) {
  ls_timeline_add_step(reading, (LsStep){.parent = -1,
                                         .title = "input",
                                         .snapshot = {LS_SNAPSHOT_TEXT, .text = source->text}});
}

/* Generated code, and Relay. */
static gboolean is_foreign(const LsSource *source) {
  static const char *const suffixes[] = {".cpp", ".cu", ".c", ".ll", ".ptx", ".s", ".cl", ".metal"};
  for (gsize i = 0; i < G_N_ELEMENTS(suffixes); i++)
    if (g_str_has_suffix(source->name, suffixes[i]))
      return !ls_is_sycl(source) && !ls_is_legacy_ir(source);
  const char *start = source->text + strspn(source->text, " \r\n");
  return g_str_has_prefix(start, "def @") ||
         (g_str_has_prefix(start, "#[version") && !strstr(start, "primfn("));
}

void ls_dump_read(LsTimeline *reading, const LsSource *source, const LsTimeline *like,
                  GCancellable *cancellable) {
  if (is_foreign(source)) {
    ls_dump_add_text(reading, source);
    return;
  }
  ls_load_source(reading, source,
                 &(LsLoadOptions){.cancellable = cancellable, .is_printed = TRUE, .like = like});
  /* The next pass is better compared with the last whole snapshot than with a part of one. */
  LS_EACH (diag, reading->diagnostics)
    if (diag->severity == LS_SEVERITY_ERROR && ls_diag_is(diag, "input/truncated") &&
        reading->steps.len == 1)
      reading->steps.items[0]->snapshot = (LsSnapshot){LS_SNAPSHOT_NONE};
}

static LsTimeline *read_file(const void *data, const LsTimeline *like, GCancellable *cancellable) {
  const LsDumpEntry *entry = data;
  g_autoptr(GError) error = NULL;
  LsTimeline *reading = ls_timeline_new(entry->path);
  const LsSource *source = ls_read_source(reading->arena, entry->path, cancellable, &error);
  if (source)
    ls_dump_read(reading, source, like, cancellable);
  else
    ls_timeline_add_diag(reading, why_unopened(reading->arena, error), -1);
  if (entry->kernel_source || entry->tile_values)
    ls_dump_add_kernel_files(reading, entry);
  return reading;
}

static const char *stamp_of(LsArena *arena, const char *path) {
  if (!path)
    return "";
  GStatBuf status = {0};
  g_stat(path, &status);
  return ls_format(arena, "%jd %jd.%ld %s", (intmax_t)status.st_size,
                   (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec, path);
}

static void add_step(LsTimeline *timeline, const LsDumpEntry *entry, int first_step) {
  LsStep fields = {.title = entry->title, .span = entry->span};
  fields.parent = entry->parent < 0 ? -1 : first_step + entry->parent;
  if (entry->path) {
    LsArena *arena = timeline->arena;
    const char *stamp =
        ls_format(arena, "%s\n%s\n%s", stamp_of(arena, entry->path),
                  stamp_of(arena, entry->kernel_source), stamp_of(arena, entry->tile_values));
    ls_timeline_defer_step(timeline, fields, (LsOrigin){read_file, entry, stamp});
    return;
  }
  fields.status = LS_STEP_FAILED;
  ls_timeline_add_diag(timeline, entry->failure, ls_timeline_add_step(timeline, fields)->index);
}

/* The printer names its dialect in the first lines, so no snapshot need be read for that. */
static LsDialect dialect_of_file(const char *path) {
  char head[HEAD_BYTES + 1] = "";
  FILE *file = path ? g_fopen(path, "rb") : NULL;
  if (file) {
    head[fread(head, 1, HEAD_BYTES, file)] = '\0';
    fclose(file);
  }
  return ls_dialect_of_text(head);
}

static int compare_steps(const void *a, const void *b, void *data G_GNUC_UNUSED) {
  return (*(LsDiag *const *)a)->step - (*(LsDiag *const *)b)->step;
}

void ls_dump_finish(LsTimeline *timeline, const LsLoadOptions *options) {
  if (options->earlier)
    ls_timeline_inherit(timeline, options->earlier);
  if (!options->on_demand && !ls_timeline_survey(timeline, NULL, NULL, options->cancellable))
    ls_timeline_add_diag(
        timeline,
        ls_diag_new(timeline->arena, "input/cancelled", (LsSpan){0}, "reading was cancelled"), -1);
  ls_timeline_settle(timeline);
  g_qsort_with_data(timeline->diagnostics.items, timeline->diagnostics.len, sizeof(LsDiag *),
                    compare_steps, NULL);
}

gboolean ls_load_directory(LsTimeline *timeline, const char *path, const LsLoadOptions *options,
                           GError **error) {
  LsArena *arena = timeline->arena;
  LsDumpFolders folders = {0};
  if (!ls_dump_scan(arena, path, &folders, error))
    return FALSE;
  LsDumpEntries entries = {0};
  ls_dump_join_phases(arena, &folders);
  int n_listed = 0;
  LS_EACH (folder, folders)
    n_listed += !ls_dump_is_build_folder(&folder);
  LS_EACH (folder, folders) {
    int first = entries.len;
    if (!ls_dump_is_build_folder(&folder) &&
        !ls_dump_add_database(timeline, &folder, options->cancellable) &&
        !ls_dump_list_recording(timeline, &folder, &entries))
      ls_dump_list_numbered(timeline, &folder, &entries);
    g_autofree char *name = g_filename_display_basename(folder.path);
    for (int i = first; n_listed > 1 && *folder.name && i < entries.len; i++)
      entries.items[i].title = ls_format(arena, "%s/%s", name, entries.items[i].title);
  }
  LS_EACH (folder, folders)
    ls_dump_find_kernel_files(arena, &folder, &entries);
  if (entries.len == 0 && timeline->steps.len == 0) {
    g_set_error(error, LS_LOAD_ERROR, LS_LOAD_ERROR_EMPTY, "%s: the directory holds no snapshots",
                path);
    return FALSE;
  }
  if (entries.len > 0)
    timeline->dialect = MAX(timeline->dialect, dialect_of_file(entries.items[0].path));
  int first_step = timeline->steps.len;
  for (int i = 0; i < entries.len; i++)
    add_step(timeline, &entries.items[i], first_step);
  ls_dump_finish(timeline, options);
  return TRUE;
}
