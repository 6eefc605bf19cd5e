/* The things about a program that a goal can ask for. They look at what it is and does, and never
 * at the calls that made it, so that any way of getting there counts. */
#pragma once

#include "ir/timeline/timeline.h"

#include <gio/gio.h>

/* The last program of a script. */
typedef struct {
  LsArena *arena;
  const LsTimeline *timeline;
  const LsFunc *func;     /* NULL unless it is a loop program */
  const LsOpGraph *graph; /* NULL unless it is an operator graph */
  GCancellable *cancellable;
} LsSpecimen;

LsSpecimen ls_specimen_of(LsArena *arena, const LsTimeline *timeline, GCancellable *cancellable);

typedef struct {
  gboolean is_known;
  LsIntegers values;   /* one, unless the measure gives a list */
  const char *account; /* the values in words, or why there are none */
} LsReading;

typedef struct {
  const char *name;
  const char *params; /* as in "block, kind"; one that ends in "count" takes a number */
  gboolean needs_loops, gives_list;
  LsReading (*take)(const LsSpecimen *specimen, LsStrings args);
} LsMeasure;

const LsMeasure *ls_measures(int *count);

/* For the files that implement them. */
LsReading ls_reading(const LsSpecimen *specimen, gint64 value, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* @pattern is a name in which `*` stands for any text, or `@` and such a pattern for a scope. */
gboolean ls_buffer_matches(const LsBuffer *buffer, const char *pattern);

/* "`X`", "`local` memory" or "any buffer". */
const char *ls_describe_buffers(LsArena *arena, const char *pattern);
