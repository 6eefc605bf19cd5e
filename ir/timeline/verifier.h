/* Verifying the steps of a timeline, each against its parent. */
#pragma once

#include "ir/timeline/timeline.h"

#include <gio/gio.h>

typedef struct {
  LsVerdict verdict;  /* none for the start of a schedule, or for a step that is not ok */
  const char *reason; /* what it rests on, or what stood in the way; NULL if there is no verdict */
  /* The faults that the step brings in, with their step set. One that a later step mends is only a
   * note, since no one builds the programs in between. */
  LsDiags diagnostics;
} LsVerification;

/* It only reads the timeline, and keeps it alive. It remembers its latest analyses, so steps are
 * quickest in order. It serves one thread at a time; a timeline may have many. */
typedef struct LsVerifier LsVerifier;

LsVerifier *ls_verifier_new(const LsTimeline *timeline);
void ls_verifier_free(LsVerifier *verifier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LsVerifier, ls_verifier_free)

/* The result belongs to @arena. It is empty if @cancellable, which may be NULL, was cancelled. */
LsVerification ls_verifier_check(LsVerifier *verifier, LsArena *arena, int step,
                                 GCancellable *cancellable);

/* Checks @step, and records the verdict and diagnostics in the timeline, which no other thread may
 * be reading. */
void ls_verifier_record(LsVerifier *verifier, int step, GCancellable *cancellable);

/* The same for every step. */
void ls_timeline_verify(LsTimeline *timeline, GCancellable *cancellable);
