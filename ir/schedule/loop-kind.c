/* How a loop's iterations run: parallel, vectorize, bind and unroll. */
#include "ir/core/walk.h"
#include "ir/schedule/checks.h"
#include "ir/schedule/dataflow.h"

/* Only the threads of one thread block can combine partial results. */
static gboolean can_reduce(const char *thread) {
  return thread && g_str_has_prefix(thread, "threadIdx.");
}

static gboolean check_iterations_independent(LsCall *call, const LsStmt *parent, const LsStmt *loop,
                                             const char *thread) {
  LsStmts blocks = ls_child_blocks(call->arena, parent);
  LS_EACH (block, blocks) {
    LS_EACH (axis, block->block.axes) {
      if (axis.kind == LS_AXIS_SPATIAL || (axis.kind == LS_AXIS_REDUCE && can_reduce(thread)) ||
          !ls_expr_uses(axis.binding, loop->loop.var))
        continue;
      ls_refuse(call, "schedule/carried-axis", loop,
                ls_format(call->arena, "The \"%s\" cannot be fulfilled with regard to block",
                          call->primitive->name),
                "loop `%s` drives the %s axis `%s` of `%s`, so its iterations depend on each other",
                ls_stmt_name(loop), ls_axis_kind_name(axis.kind), axis.var->name,
                block->block.name);
      ls_refusal_label(call, loop->id, "drives `%s`", axis.var->name);
      return ls_refusal_label(call, block->id, "`%s` is a %s axis", axis.var->name,
                              ls_axis_kind_name(axis.kind));
    }
    if (!check_iterations_independent(call, block, loop, thread))
      return FALSE;
  }
  return TRUE;
}

static gboolean set_kind(LsCall *call, LsLoopKind kind, const char *thread) {
  LsSite site = ls_arg_site(call, "loop");
  if (thread)
    ls_call_title(call, "bind %s to %s", ls_stmt_name(site.stmt), thread);
  else
    ls_call_title(call, "%s %s", call->primitive->name, ls_stmt_name(site.stmt));
  if (kind != LS_LOOP_UNROLLED && !call->forced &&
      (!ls_check_compact_dataflow(call, site) ||
       !check_iterations_independent(call, site.stmt, site.stmt, thread)))
    return FALSE;
  LsStmt fields = *site.stmt;
  fields.loop.kind = kind;
  fields.loop.thread = thread;
  fields.loop.launched = FALSE;
  ls_call_replace(call, site, ls_stmt_new(call->arena, fields));
  return TRUE;
}

static gboolean parallel(LsCall *call) {
  return set_kind(call, LS_LOOP_PARALLEL, NULL);
}

const LsPrimitive ls_primitive_parallel = {
    .name = "parallel",
    .trace_kind = "Parallel",
    .summary = "Share a loop's iterations among CPU threads",
    .apply = parallel,
    .params = {{"loop", LS_PARAM_LOOP}},
};

static gboolean vectorize(LsCall *call) {
  return set_kind(call, LS_LOOP_VECTORIZED, NULL);
}

const LsPrimitive ls_primitive_vectorize = {
    .name = "vectorize",
    .trace_kind = "Vectorize",
    .summary = "Run a loop's iterations as the lanes of a vector",
    .apply = vectorize,
    .params = {{"loop", LS_PARAM_LOOP}},
};

static gboolean bind_thread(LsCall *call) {
  const char *thread = ls_arg_string(call, "thread_axis");
  if (!g_str_has_prefix(thread, "blockIdx.") && !g_str_has_prefix(thread, "threadIdx.") &&
      !g_str_has_prefix(thread, "vthread") && !g_str_equal(thread, "cthread"))
    return ls_refuse(call, "schedule/thread-axis", NULL, "Unknown threadscope",
                     "`%s` is not a thread axis", thread);
  return set_kind(call, LS_LOOP_THREAD, thread);
}

const LsPrimitive ls_primitive_bind = {
    .name = "bind",
    .trace_kind = "Bind",
    .summary = "Give each iteration of a loop to a GPU thread or thread block",
    .apply = bind_thread,
    .params = {{"loop", LS_PARAM_LOOP}, {"thread_axis", LS_PARAM_STRING}},
};

static gboolean unroll(LsCall *call) {
  return set_kind(call, LS_LOOP_UNROLLED, NULL);
}

const LsPrimitive ls_primitive_unroll = {
    .name = "unroll",
    .trace_kind = "Unroll",
    .summary = "Have a loop written out in full when it is lowered",
    .apply = unroll,
    .params = {{"loop", LS_PARAM_LOOP}},
};
