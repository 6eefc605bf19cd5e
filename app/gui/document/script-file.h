/* Reading and writing what a document has open. All of it blocks, and is meant for workers. */
#pragma once

#include "ir/compile/compile.h"
#include "ir/load/load.h"

typedef struct {
  const char *path;                  /* or "-"; NULL for text that is in no file */
  const char *name;                  /* of such text */
  const char *text;                  /* if set, it is read in the file's place */
  const char *trace;                 /* the path of a trace to apply, or NULL */
  gboolean lower;                    /* adds the lowering passes as steps */
  const LsCompileOptions *compiling; /* adds the stages of compiling; or NULL */
  gboolean is_unsaved;               /* @text is not what the file has */
  const char *known_fault;           /* the first fault of the text before this one, or NULL */
  LsTimeline *earlier; /* of the same dump, whose unchanged files need not be read again */

  LsTimeline *timeline; /* owned by the arena; NULL if there is a failure */
  const char *failure;
  const char *etag; /* the version of the file that was read or written */
} LsScriptFile;

void ls_script_file_read(LsArena *arena, LsScriptFile *file, GCancellable *cancellable);

/* Reads nothing if the folder is still at version @etag, and leaves both results NULL. */
void ls_script_file_read_if_changed(LsArena *arena, LsScriptFile *file, GCancellable *cancellable);

/* The failure, or else the message of the first error; or NULL. */
const char *ls_script_file_first_fault(const LsScriptFile *file);

/* Replaces the file with @text, all at once, unless it is no longer at version @etag. */
void ls_script_file_write(LsArena *arena, LsScriptFile *file);
