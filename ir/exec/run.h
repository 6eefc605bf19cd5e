/* The interpreter. It compiles a plain function for the sizes at hand, and runs it. */
#pragma once

#include "ir/exec/arguments.h"
#include "ir/exec/plain.h"

#include <gio/gio.h>

/* A load or store in the text of the function. */
typedef struct {
  int index;           /* sites count from 0 */
  const LsStmt *stmt;  /* the statement that holds it */
  const LsStmt *block; /* the innermost one around it */
  LsStmts loops;       /* those around it, outermost first */
  const LsBuffer *buffer;
  gboolean is_write;
  gboolean is_indirect; /* an index depends on data */
} LsAccessSite;

/* One execution of a site. It is valid only while the observer is being called. */
typedef struct {
  const LsAccessSite *site;
  gboolean in_bounds;
  LsValue value;     /* read, or about to be written */
  LsValue old_value; /* what a write replaces */
  void *note;        /* the observer's own bytes for this element; NULL out of bounds */
  const LsValue *registers;
} LsEvent;

/* The element's indices, without those that choose a thread's copy. */
LsIntegers ls_event_indices(LsArena *arena, const LsEvent *event);
gint64 ls_event_index(const LsEvent *event, int axis);

/* The value of each of the site's loops. */
LsIntegers ls_event_iteration(LsArena *arena, const LsEvent *event);

/* Embed this as the first member of a struct to give the hooks state. */
typedef struct LsObserver LsObserver;
struct LsObserver {
  gsize note_size; /* zeroed whenever the element is allocated; may be 0 */
  void (*access)(LsObserver *self, const LsEvent *event);
  /* Called as each iteration of a concurrent loop begins. May be NULL. */
  void (*iterate)(LsObserver *self, const LsStmt *loop, gint64 value, gboolean is_first);
};

/* `{0}` gives the defaults. */
typedef struct {
  gint64 max_work;  /* in instructions; a run that is sure to need more is refused at once */
  gint64 max_bytes; /* for the buffers that the function allocates */
  gboolean lenient; /* out of bounds, a read gives poison and a write is lost, but nothing stops */
  gboolean unrounded; /* floats of every type keep double precision, but for those in arrays */
  LsObserver *observer;
  GCancellable *cancellable;
} LsRunOptions;

#define LS_DEFAULT_MAX_WORK G_GINT64_CONSTANT(100000000000)
#define LS_DEFAULT_MAX_BYTES LS_MAX_ARRAY_BYTES

/* Runs @plain on the arrays of @arguments, in place. Returns NULL, or why it stopped; a run that is
 * cancelled counts as over its budget. */
const LsTrouble *ls_run(LsArena *arena, const LsPlain *plain, const LsArguments *arguments,
                        LsRunOptions options);

/* The same for a function as it stands, with the default options. */
gboolean ls_run_func(LsArena *arena, const LsFunc *func, const LsArguments *arguments,
                     GError **error);
