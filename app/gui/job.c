#include "app/gui/job.h"

/* The task has no source object, since a worker might drop the last reference to a widget. */
typedef struct {
  LsJob *job; /* as @owner, gone if the request is cancelled */
  void *owner;
  const LsJobKind *kind;
  LsArena *arena;
  void *data;
  GCancellable *cancellable;
  GApplication *application;
  GAsyncQueue *finished; /* gets an item when the work is over */
} Request;

/* Not g_application_mark_busy(), which in GLib 2.74 fails where there is no session bus. */
static int add_pending(GApplication *application, int change) {
  int count = GPOINTER_TO_INT(g_object_get_data(G_OBJECT(application), "pending-jobs")) + change;
  g_object_set_data(G_OBJECT(application), "pending-jobs", GINT_TO_POINTER(count));
  return count;
}

gboolean ls_jobs_are_pending(void) {
  return add_pending(g_application_get_default(), 0) > 0;
}

static void run(GTask *task, void *source G_GNUC_UNUSED, void *data, GCancellable *cancellable) {
  Request *request = data;
  if (!g_cancellable_is_cancelled(cancellable))
    request->kind->work(request->arena, request->data, cancellable);
  g_task_return_boolean(task, TRUE);
  g_async_queue_push(request->finished, request);
}

static void finish(GObject *source G_GNUC_UNUSED, GAsyncResult *result G_GNUC_UNUSED, void *data) {
  g_autofree Request *request = data;
  g_autoptr(LsArena) spent = request->arena;
  if (!g_cancellable_is_cancelled(request->cancellable)) {
    g_clear_object(&request->job->cancellable);
    spent = request->job->result;
    request->job->result = request->arena;
    request->kind->done(request->owner, request->data);
  }
  add_pending(request->application, -1);
  g_object_unref(request->application);
  g_object_unref(request->cancellable);
  g_async_queue_unref(request->finished);
}

static void launch(void *data) {
  Request *request = data;
  g_autoptr(GTask) task = g_task_new(NULL, request->cancellable, finish, request);
  g_task_set_task_data(task, request, NULL);
  g_task_run_in_thread(task, run);
  if (request->kind->patience_ms > 0)
    g_async_queue_timeout_pop(request->finished,
                              request->kind->patience_ms * G_TIME_SPAN_MILLISECOND);
}

void ls_job_start(LsJob *job, const LsJobKind *kind, void *owner, LsArena *arena, void *data) {
  ls_job_cancel(job);
  job->cancellable = g_cancellable_new();
  Request *request = g_new(Request, 1);
  *request = (Request){.job = job,
                       .owner = owner,
                       .kind = kind,
                       .arena = arena,
                       .data = data,
                       .cancellable = g_object_ref(job->cancellable),
                       .application = g_object_ref(g_application_get_default()),
                       .finished = g_async_queue_new()};
  add_pending(request->application, 1);
  if (kind->delay_ms > 0)
    g_timeout_add_once(kind->delay_ms, launch, request);
  else
    launch(request);
}

void ls_job_cancel(LsJob *job) {
  g_cancellable_cancel(job->cancellable);
  g_clear_object(&job->cancellable);
}

void ls_job_clear(LsJob *job) {
  ls_job_cancel(job);
  g_clear_pointer(&job->result, ls_arena_free);
}

void ls_arena_hold(LsArena *arena, LsTimeline *timeline) {
  ls_arena_adopt(arena, ls_timeline_ref(timeline), (GDestroyNotify)ls_timeline_unref);
}

LsArena *ls_arena_new_holding(LsTimeline *timeline) {
  LsArena *arena = ls_arena_new();
  ls_arena_hold(arena, timeline);
  return arena;
}

LsArena *ls_arena_holding(LsArena *arena, LsArena *held) {
  ls_arena_adopt(arena, ls_arena_ref(held), (GDestroyNotify)ls_arena_free);
  return arena;
}
