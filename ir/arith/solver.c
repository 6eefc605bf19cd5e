/* isl's quota counts operations, but one operation on huge coefficients can take as long as
 * millions on small ones. So a second thread watches the processor time of each task, and its
 * cancellable, and raises isl's flag to abort. */
#include "ir/arith/solver.h"

#include <isl/options.h>
#include <pthread.h>

enum {
  WATCH_INTERVAL = 20 * G_TIME_SPAN_MILLISECOND
};

static double seconds_on(clockid_t clock) {
  struct timespec time = {0};
  clock_gettime(clock, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void *watch(void *data) {
  LsSolver *solver = data;
  g_mutex_lock(&solver->lock);
  while (!solver->is_closing) {
    if (!solver->arena) {
      g_cond_wait(&solver->changed, &solver->lock);
      continue;
    }
    if (seconds_on(solver->clock) > solver->deadline ||
        g_cancellable_is_cancelled(solver->cancellable))
      isl_ctx_abort(solver->context);
    g_cond_wait_until(&solver->changed, &solver->lock, g_get_monotonic_time() + WATCH_INTERVAL);
  }
  g_mutex_unlock(&solver->lock);
  return NULL;
}

LsSolver *ls_solver_new(void) {
  LsSolver *solver = g_new0(LsSolver, 1);
  solver->context = isl_ctx_alloc();
  isl_options_set_on_error(solver->context, ISL_ON_ERROR_CONTINUE);
  g_mutex_init(&solver->lock);
  g_cond_init(&solver->changed);
  solver->watcher = g_thread_new("solver-watch", watch, solver);
  return solver;
}

void ls_solver_free(LsSolver *solver) {
  g_mutex_lock(&solver->lock);
  solver->is_closing = TRUE;
  g_cond_signal(&solver->changed);
  g_mutex_unlock(&solver->lock);
  g_thread_join(solver->watcher);
  g_cond_clear(&solver->changed);
  g_mutex_clear(&solver->lock);
  isl_ctx_free(solver->context);
  g_free(solver);
}

void ls_solver_begin(LsSolver *solver, LsArena *arena, LsQuota quota, GCancellable *cancellable) {
  g_mutex_lock(&solver->lock);
  solver->arena = arena;
  solver->cancellable = cancellable;
  pthread_getcpuclockid(pthread_self(), &solver->clock);
  solver->deadline = seconds_on(solver->clock) + quota.seconds;
  isl_ctx_resume(solver->context);
  isl_ctx_reset_error(solver->context);
  isl_ctx_reset_operations(solver->context);
  isl_ctx_set_max_operations(solver->context, quota.operations);
  g_cond_signal(&solver->changed);
  g_mutex_unlock(&solver->lock);
}

gboolean ls_solver_end(LsSolver *solver) {
  g_mutex_lock(&solver->lock);
  solver->arena = NULL;
  solver->cancellable = NULL;
  g_mutex_unlock(&solver->lock);
  return !ls_solver_failed(solver);
}

gboolean ls_solver_failed(const LsSolver *solver) {
  return isl_ctx_last_error(solver->context) != isl_error_none || isl_ctx_aborted(solver->context);
}

static void free_set(void *set) {
  isl_set_free(set);
}

static void free_map(void *map) {
  isl_map_free(map);
}

static void *keep(LsSolver *solver, void *object, GDestroyNotify destroy) {
  if (object)
    ls_arena_adopt(solver->arena, object, destroy);
  else
    isl_ctx_abort(solver->context);
  return ls_solver_failed(solver) ? NULL : object;
}

const LsSet *ls_solver_keep_set(LsSolver *solver, isl_set *set) {
  return keep(solver, set, free_set);
}

const LsMap *ls_solver_keep_map(LsSolver *solver, isl_map *map) {
  return keep(solver, map, free_map);
}
