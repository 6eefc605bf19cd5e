/* The snapshots of a directory on their way to becoming steps. */
#pragma once

#include "ir/load/load.h"

typedef struct {
  const char *path; /* NULL for a recorded call that failed */
  const char *title;
  int parent; /* an earlier entry, or -1 */
  LsSpan span;
  LsDiag *failure; /* what was recorded as having gone wrong here, or NULL */
} LsDumpEntry;
typedef LS_LIST(LsDumpEntry) LsDumpEntries;

typedef struct {
  const char *path;
  const char *name; /* from the directory that was opened; "" for that one */
  LsStrings files;  /* in numerical order */
} LsDumpFolder;
typedef LS_LIST(LsDumpFolder) LsDumpFolders;

/* The folders in and below @path that hold files. Each is visited once, whatever links there are.
 */
gboolean ls_dump_scan(LsArena *arena, const char *path, LsDumpFolders *folders, GError **error);

/* Each adds the entries of @folder and returns TRUE, if the folder is of its kind. */
gboolean ls_dump_list_recording(LsTimeline *timeline, const LsDumpFolder *folder,
                                LsDumpEntries *entries);
gboolean ls_dump_list_numbered(LsTimeline *timeline, const LsDumpFolder *folder,
                               LsDumpEntries *entries);

/* A tuning database has no snapshots: its steps are replayed straight into @timeline. */
gboolean ls_dump_add_database(LsTimeline *timeline, const LsDumpFolder *folder,
                              GCancellable *cancellable);
