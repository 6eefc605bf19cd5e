/* Timing versions of one function against each other, as compiled C in a child process. */
#pragma once

#include "ir/codegen/native.h"

typedef struct {
  int count;
  /* Version number @index, in @arena; NULL to leave it out. All have the same parameters. */
  const LsFunc *(*build)(LsArena *arena, int index, void *data);
  void *build_data;
  LsSizes sizes;
  LsNativeOptions native;
  void (*progress)(int done, int total, void *data); /* may be NULL */
  void *progress_data;
} LsTimingJob;

/* The versions take turns on the same seeded arrays, and each of @seconds gets the best time of
 * one; 0 if it was left out. Fails if none could be timed. */
gboolean ls_native_time(const LsTimingJob *job, double *seconds, GError **error);
