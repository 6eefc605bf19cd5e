/* Calls that look at the program, or steer the schedule, without changing the module. */
#include "ir/schedule/arguments.h"
#include "ir/schedule/checks.h"
#include "ir/schedule/dataflow.h"

static gboolean answer(LsCall *call, LsStmts stmts) {
  call->outcome.result = ls_arg_of_stmts(call->arena, stmts);
  return TRUE;
}

static gboolean get_block(LsCall *call) {
  const char *name = ls_arg_string(call, "name");
  ls_call_title(call, "get_block %s", name);
  const LsStmt *block = ls_find_block(call, name, ls_arg_string(call, "func_name"));
  if (!block)
    return FALSE;
  const char *func_name = ls_call_site(call, block->id).func->name;
  *ls_arg(call, "func_name") = ls_arg_of_string(func_name);
  call->outcome.result = ls_arg_of_stmt(block);
  return TRUE;
}

const LsPrimitive ls_primitive_get_block = {
    .name = "get_block",
    .trace_kind = "GetBlock",
    .summary = "Find a block by its name (`get_sblock` from TVM 0.24)",
    .role = LS_ROLE_QUERY,
    .apply = get_block,
    .params = {{"name", LS_PARAM_STRING}, {"func_name", LS_PARAM_STRING, .optional = TRUE}},
};

static gboolean get_loops(LsCall *call) {
  return answer(call, ls_site_loops(call->arena, ls_arg_site(call, "block"), NULL));
}

const LsPrimitive ls_primitive_get_loops = {
    .name = "get_loops",
    .trace_kind = "GetLoops",
    .summary = "List the loops around a block, outermost first",
    .role = LS_ROLE_QUERY,
    .apply = get_loops,
    .params = {{"block", LS_PARAM_BLOCK}},
};

static gboolean get_child_blocks(LsCall *call) {
  return answer(call, ls_child_blocks(call->arena, ls_arg_site(call, "block_or_loop").stmt));
}

const LsPrimitive ls_primitive_get_child_blocks = {
    .name = "get_child_blocks",
    .trace_kind = "GetChildBlocks",
    .summary = "List the outermost blocks inside a block or loop",
    .role = LS_ROLE_QUERY,
    .apply = get_child_blocks,
    .params = {{"block_or_loop", LS_PARAM_BLOCK_OR_LOOP}},
};

static gboolean get_producers(LsCall *call) {
  LsSite block = ls_arg_site(call, "block");
  return ls_check_has_scope(call, block) &&
         answer(call, ls_predecessors(call->arena, block, LS_FEEDS));
}

const LsPrimitive ls_primitive_get_producers = {
    .name = "get_producers",
    .trace_kind = "GetProducers",
    .summary = "List the earlier blocks that write what a block reads or writes",
    .role = LS_ROLE_QUERY,
    .apply = get_producers,
    .params = {{"block", LS_PARAM_BLOCK}},
};

static gboolean get_consumers(LsCall *call) {
  LsSite block = ls_arg_site(call, "block");
  return ls_check_has_scope(call, block) &&
         answer(call, ls_successors(call->arena, block, LS_FEEDS));
}

const LsPrimitive ls_primitive_get_consumers = {
    .name = "get_consumers",
    .trace_kind = "GetConsumers",
    .summary = "List the later blocks that read or write what a block writes",
    .role = LS_ROLE_QUERY,
    .apply = get_consumers,
    .params = {{"block", LS_PARAM_BLOCK}},
};

static gboolean get_output_blocks(LsCall *call) {
  LsStmts children = ls_child_blocks(call->arena, ls_arg_site(call, "scope_block").stmt);
  LsStmts outputs = {0};
  LS_EACH (child, children)
    if (ls_block_output(ls_call_site(call, child->id)))
      ls_list_push(call->arena, &outputs, child);
  return answer(call, outputs);
}

const LsPrimitive ls_primitive_get_output_blocks = {
    .name = "get_output_blocks",
    .trace_kind = "GetOutputBlocks",
    .summary = "List the blocks of a scope that write to buffers outside it",
    .role = LS_ROLE_QUERY,
    .apply = get_output_blocks,
    .params = {{"scope_block", LS_PARAM_BLOCK}},
};

static gboolean work_on(LsCall *call) {
  const LsFunc *func = ls_find_func(call, ls_arg_string(call, "func_name"));
  if (func)
    call->program.working_on = func->name;
  return func != NULL;
}

const LsPrimitive ls_primitive_work_on = {
    .name = "work_on",
    .summary = "Choose the function in which blocks are looked up",
    .role = LS_ROLE_CONTROL,
    .apply = work_on,
    .params = {{"func_name", LS_PARAM_STRING}},
};

static gboolean enter_postproc(LsCall *call G_GNUC_UNUSED) {
  return TRUE;
}

const LsPrimitive ls_primitive_enter_postproc = {
    .name = "enter_postproc",
    .trace_kind = "EnterPostproc",
    .summary = "Mark where a tuner's own clean-up starts in the trace",
    .role = LS_ROLE_CONTROL,
    .apply = enter_postproc,
};
