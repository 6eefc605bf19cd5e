/* A cancellable that cancels itself when its time is up, or when another is cancelled. */
#pragma once

#include <gio/gio.h>

typedef struct LsDeadline LsDeadline;

/* @outer may be NULL, and must outlive the deadline. */
LsDeadline *ls_deadline_new(GTimeSpan allowed, GCancellable *outer);
void ls_deadline_free(LsDeadline *deadline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LsDeadline, ls_deadline_free)

GCancellable *ls_deadline_cancellable(const LsDeadline *deadline);
