/* The places between a script's statements, and what its names stand for at each. New calls are
 * written, and completions offered, in those names. */
#pragma once

#include "ir/python/python.h"
#include "ir/timeline/timeline.h"

typedef struct {
  const char *name;
  int step;                /* for a schedule, the step at which it stands; else -1 */
  const LsModule *program; /* for a function or an IR module */
  const char *package;     /* for a Python module: "tvm.tir" */
} LsScriptName;

/* The script just after a statement, when that first ran to its end. */
typedef struct {
  LsSpan statement; /* for a compound one, its header */
  int times;        /* that it ran to its end */
  LsVariables variables;
  LS_LIST(LsScriptName) names;
} LsStop;

/* What to record. The timeline that is loaded with it owns what is found. */
typedef struct LsStops {
  int step;       /* the first few stops once this step exists; -1 for none */
  guint32 offset; /* the stop of the statement that starts here; 0 for none */
  LS_LIST(LsStop *) found;
} LsStops;

void ls_record_stops(LsPy *py, LsStops *stops);
