#include "ir/timeline/launches.h"

#include "ir/arith/simplify.h"
#include "ir/core/walk.h"
#include "ir/text/print.h"

typedef struct {
  LsArena *arena;
  const LsStmt *first, *second; /* loops that disagree */
} Mismatch;

static gboolean is_hardware_thread(const LsStmt *stmt) {
  return stmt->kind == LS_STMT_LOOP && stmt->loop.kind == LS_LOOP_THREAD &&
         !g_str_has_prefix(stmt->loop.thread, "vthread");
}

/* The outermost thread loop is the kernel. */
static gboolean check_kernel(const LsStmt *stmt, void *data) {
  Mismatch *found = data;
  if (found->first || !is_hardware_thread(stmt))
    return !found->first;
  LsStmts loops = ls_stmt_collect(found->arena, stmt, LS_STMT_LOOP);
  LS_EACH (first, loops)
    LS_EACH (second, loops)
      if (is_hardware_thread(first) && is_hardware_thread(second) &&
          g_str_equal(first->loop.thread, second->loop.thread) &&
          !ls_prove_equal(ls_known_new(found->arena), first->loop.range.extent,
                          second->loop.range.extent)) {
        *found = (Mismatch){found->arena, first, second};
        return FALSE;
      }
  return FALSE;
}

static gboolean binds(const LsStep *step, const LsStmt *loop) {
  return step->primitive && g_str_equal(step->primitive->name, "bind") &&
         step->args.items[0].id == loop->id;
}

static LsDiag *report(LsTimeline *timeline, const LsStep *step, Mismatch found) {
  LsArena *arena = timeline->arena;
  while (step->parent >= 0 && !binds(step, found.first) && !binds(step, found.second))
    step = timeline->steps.items[step->parent];
  const LsStmt *loop = binds(step, found.first) ? found.first : found.second;
  const LsStmt *other = loop == found.first ? found.second : found.first;
  const char *here = ls_print_expr(arena, loop->loop.range.extent);
  const char *there = ls_print_expr(arena, other->loop.range.extent);
  LsDiag *diag =
      ls_diag_new(arena, "attach/thread-extent", step->parent >= 0 ? step->span : loop->span,
                  "`%s` is bound to %s iterations of `%s` here, but to %s of `%s`",
                  loop->loop.thread, here, ls_stmt_name(loop), there, ls_stmt_name(other));
  ls_diag_label(arena, diag, loop->id, "%s threads", here);
  ls_diag_label(arena, diag, other->id, "%s threads", there);
  ls_diag_note(arena, diag, "TVM accepts the call, and fails only when it lowers the module");
  diag->tvm_says = ls_format(arena, "All loops that are bound to `%s` should have the same extent.",
                             loop->loop.thread);
  ls_timeline_add_diag(timeline, diag, step->index);
  return diag;
}

LsDiag *ls_timeline_check_launches(LsTimeline *timeline, const LsModule *module) {
  Mismatch found = {.arena = timeline->arena};
  LS_EACH (func, module->funcs)
    ls_stmt_walk(func->root, check_kernel, &found);
  LS_EACH (step, timeline->steps) {
    const LsModule *own = found.first ? step->snapshot.module : NULL;
    for (int i = 0; own && i < own->funcs.len; i++)
      if (ls_list_has(module->funcs, own->funcs.items[i]) &&
          ls_stmt_find(own->funcs.items[i]->root, found.first->id))
        return report(timeline, step, found);
  }
  return NULL;
}

typedef struct {
  LsArena *arena;
  const LsFunc *func;
  gboolean has_threads;
  const LsStmt *store; /* the first on the host that touches a parameter */
  const LsBuffer *parameter;
} HostAccess;

static gboolean find_host_access(const LsStmt *stmt, void *data) {
  HostAccess *found = data;
  if (is_hardware_thread(stmt)) {
    found->has_threads = TRUE;
    return FALSE;
  }
  if (stmt->kind != LS_STMT_STORE || found->store)
    return TRUE;
  LsExprs accesses = ls_stmt_accesses(found->arena, stmt);
  LS_EACH (access, accesses) {
    if (!found->store && ls_func_has_param(found->func, access->buffer)) {
      found->store = stmt;
      found->parameter = access->buffer;
    }
  }
  return FALSE;
}

static int last_step_with(const LsTimeline *timeline, const LsStmt *stmt) {
  for (int i = timeline->steps.len - 1; i >= 0; i--) {
    const LsModule *module = timeline->steps.items[i]->snapshot.module;
    if (module && ls_module_find_stmt(module, stmt->id, NULL))
      return i;
  }
  return timeline->steps.len - 1;
}

LsDiag *ls_timeline_check_binding(LsTimeline *timeline, const LsModule *module, gboolean is_for_gpu,
                                  LsSpan build) {
  LsArena *arena = timeline->arena;
  LS_EACH (func, module->funcs) {
    HostAccess found = {arena, func};
    ls_stmt_walk(func->root, find_host_access, &found);
    if (!found.store || !(is_for_gpu || found.has_threads))
      continue;
    LsDiag *diag =
        ls_diag_new(arena, "attach/unbound", build,
                    "no loop around `%s` is bound to threads, so the host would compute it",
                    found.store->store.buffer->name);
    ls_diag_label(arena, diag, found.store->id, "touches `%s`, which is on the device",
                  found.parameter->name);
    diag->tvm_says = ls_format(arena,
                               "Variable `%s` is directly accessed by host memory (it is not "
                               "contained in a thread environment or in the function arguments. "
                               "Did you forget to bind?",
                               found.parameter->name);
    ls_timeline_add_diag(timeline, diag, last_step_with(timeline, found.store));
    return diag;
  }
  return NULL;
}
