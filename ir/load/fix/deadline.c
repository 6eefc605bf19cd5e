#include "ir/load/fix/deadline.h"

struct LsDeadline {
  GCancellable *cancellable, *outer;
  gulong outer_handler;
  GTimeSpan allowed;
  GAsyncQueue *dismissal; /* gets an item when the watch is no longer needed */
  GThread *watch;
};

static void *watch(void *data) {
  LsDeadline *deadline = data;
  if (!g_async_queue_timeout_pop(deadline->dismissal, deadline->allowed))
    g_cancellable_cancel(deadline->cancellable);
  return NULL;
}

static void pass_on(G_GNUC_UNUSED GCancellable *outer, void *inner) {
  g_cancellable_cancel(inner);
}

LsDeadline *ls_deadline_new(GTimeSpan allowed, GCancellable *outer) {
  LsDeadline *deadline = g_new(LsDeadline, 1);
  *deadline = (LsDeadline){.cancellable = g_cancellable_new(),
                           .outer = outer,
                           .allowed = allowed,
                           .dismissal = g_async_queue_new()};
  if (outer)
    deadline->outer_handler =
        g_cancellable_connect(outer, G_CALLBACK(pass_on), deadline->cancellable, NULL);
  deadline->watch = g_thread_new("deadline", watch, deadline);
  return deadline;
}

void ls_deadline_free(LsDeadline *deadline) {
  g_async_queue_push(deadline->dismissal, deadline);
  g_thread_join(deadline->watch);
  g_cancellable_disconnect(deadline->outer, deadline->outer_handler);
  g_async_queue_unref(deadline->dismissal);
  g_object_unref(deadline->cancellable);
  g_free(deadline);
}

GCancellable *ls_deadline_cancellable(const LsDeadline *deadline) {
  return deadline->cancellable;
}
