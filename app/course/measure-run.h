/* The measures that run the program on seeded inputs and watch its accesses. */
#pragma once

#include "app/course/measure.h"
#include "app/course/toy-cache.h"

LsReading ls_measure_reads(const LsSpecimen *specimen, LsStrings args);
LsReading ls_measure_writes(const LsSpecimen *specimen, LsStrings args);
LsReading ls_measure_evaluations(const LsSpecimen *specimen, LsStrings args);
LsReading ls_measure_jumps(const LsSpecimen *specimen, LsStrings args);
LsReading ls_measure_misses(const LsSpecimen *specimen, LsStrings args);

typedef struct {
  LsBufferElement element;
  gboolean is_write;
} LsElementAccess;
typedef LS_LIST(LsElementAccess) LsElementAccesses;

/* All those of one run, in order. Returns NULL, or why it cannot. */
const char *ls_record_accesses(const LsSpecimen *specimen, LsElementAccesses *accesses);
