/* The snapshots of a directory on their way to becoming steps. */
#pragma once

#include "ir/load/load.h"

typedef struct {
  const char *path; /* NULL for a recorded call that failed */
  const char *title;
  int parent; /* an earlier entry, or -1 */
  LsSpan span;
  LsDiag *failure; /* what was recorded as having gone wrong here, or NULL */

  /* For a graph that AutoFuse has finished: its name, and the paths of what was made of it. */
  const char *final_graph;
  const char *kernel_source, *tile_values;
} LsDumpEntry;
typedef LS_LIST(LsDumpEntry) LsDumpEntries;

typedef struct {
  const char *path;
  const char *name; /* from the directory that was opened; "" for that one */
  LsStrings files;  /* in numerical order */
} LsDumpFolder;
typedef LS_LIST(LsDumpFolder) LsDumpFolders;

/* The folders in and below @path that hold files. Each is visited once, whatever links
 * there are. */
gboolean ls_dump_scan(LsArena *arena, const char *path, LsDumpFolders *folders, GError **error);

/* Each adds the entries of @folder and returns TRUE, if the folder is of its kind. */
gboolean ls_dump_list_recording(LsTimeline *timeline, const LsDumpFolder *folder,
                                LsDumpEntries *entries);
gboolean ls_dump_list_numbered(LsTimeline *timeline, const LsDumpFolder *folder,
                               LsDumpEntries *entries);

/* TileLang numbers its passes across the folders of its phases. These become one folder, whose
 * files are named "phase/file". */
void ls_dump_join_phases(LsArena *arena, LsDumpFolders *folders);

/* Whether @folder holds what AutoFuse builds from its graphs, and no snapshots. */
gboolean ls_dump_is_build_folder(const LsDumpFolder *folder);

/* Gives a kernel's source and tile values in @folder to the entries of its final graphs, or entries
 * of their own if there are none. The second function reads them. */
void ls_dump_find_kernel_files(LsArena *arena, const LsDumpFolder *folder, LsDumpEntries *entries);
void ls_dump_add_kernel_files(LsTimeline *reading, const LsDumpEntry *entry);

/* A tuning database has no snapshots: its steps are replayed straight into @timeline. */
gboolean ls_dump_add_database(LsTimeline *timeline, const LsDumpFolder *folder,
                              GCancellable *cancellable);

/* Each gives a new @reading its one step. The first reads whatever kind of snapshot @source is. */
void ls_dump_read(LsTimeline *reading, const LsSource *source, const LsTimeline *like,
                  GCancellable *cancellable);
void ls_dump_add_text(LsTimeline *reading, const LsSource *source);
