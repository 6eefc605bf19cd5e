/* The measures that run the program on seeded inputs and watch its accesses. */
#pragma once

#include "app/course/measure.h"

LsReading ls_measure_reads(const LsSpecimen *specimen, LsStrings args);
LsReading ls_measure_writes(const LsSpecimen *specimen, LsStrings args);
LsReading ls_measure_evaluations(const LsSpecimen *specimen, LsStrings args);
LsReading ls_measure_jumps(const LsSpecimen *specimen, LsStrings args);
LsReading ls_measure_misses(const LsSpecimen *specimen, LsStrings args);
