/* Fixes that give a call on a TensorIR schedule another loop. */
#include "ir/core/walk.h"
#include "ir/load/fix/block-script.h"
#include "ir/load/fix/proposers.h"
#include "ir/text/print.h"

#include <string.h>

static const LsRetired *find_retired(const LsProgram *program, LsId id) {
  const LsRetired *retired = program->retired;
  while (retired && retired->stmt->id != id)
    retired = retired->previous;
  return retired;
}

static int count_loops_inside(const LsStmt *loop) {
  int count = 0;
  for (; loop->body->kind == LS_STMT_LOOP; loop = loop->body)
    count++;
  return count;
}

/* A block that was moved has new loops, and the one as far from it as @old was stands in for it. */
static const LsStmt *rebuilt_loop(const LsScheduleCall *call, const LsStmt *old) {
  LsArena *arena = call->proposal->arena;
  LsStmts blocks = ls_stmt_outer_blocks(arena, old);
  if (old->kind != LS_STMT_LOOP || blocks.len == 0)
    return NULL;
  LsSite block = ls_schedule_call_site(call, ls_list_last(blocks)->id);
  LsStmts loops = block.stmt ? ls_site_loops(arena, block, NULL) : (LsStmts){0};
  return loops.len > 0 ? loops.items[MAX(0, loops.len - 1 - count_loops_inside(old))] : NULL;
}

/* Adds what the loop or block with @id has become, outermost first. */
static void add_successors(const LsScheduleCall *call, LsId id, LsStmts *found) {
  const LsStmt *stmt = ls_program_find(call->program, id, NULL);
  const LsRetired *retired = stmt ? NULL : find_retired(call->program, id);
  if (retired && retired->successors.len == 0)
    stmt = rebuilt_loop(call, retired->stmt);
  if (stmt && !ls_list_has(*found, stmt))
    ls_list_push(call->proposal->arena, found, stmt);
  if (retired)
    LS_EACH (successor, retired->successors)
      add_successors(call, successor, found);
}

/* The handle that the script has under the text of @argument, or 0. */
static LsId handle_of(const LsScheduleCall *call, const LsPyNode *argument) {
  const char *text = ls_script_text(call->proposal, argument);
  LS_EACH (variable, call->step->variables)
    if (g_str_equal(variable.name, text))
      return variable.id;
  return 0;
}

/* A primitive that takes any number of loops gets all successors. Any other gets number @choice. */
static void propose_successors(const LsScheduleCall *call, int choice) {
  LsProposal *proposal = call->proposal;
  gboolean takes_all = call->step->primitive->params[0].variadic;
  LsEdits edits = {0};
  LsStrings names = {0};
  LsPyNodes arguments = ls_py_children(call->call, 1);
  LS_EACH (argument, arguments) {
    argument = argument->kind == LS_PY_NODE_KEYWORD ? argument->child[0] : argument;
    LsId id = handle_of(call, argument);
    if (!id || ls_program_find(call->program, id, NULL))
      continue;
    LsStmts fresh = {0};
    add_successors(call, id, &fresh);
    if (choice >= (takes_all ? MIN(fresh.len, 1) : fresh.len))
      return;
    fresh = takes_all ? fresh : ls_list_slice(fresh, choice, choice + 1);
    LsStrings spelled = {0};
    LS_EACH (stmt, fresh) {
      ls_list_push(proposal->arena, &spelled, ls_spell_handle(call, stmt));
      ls_list_push(proposal->arena, &names, ls_stmt_name(stmt));
    }
    if (ls_list_has(spelled, NULL))
      return;
    ls_list_push(
        proposal->arena, &edits,
        ls_script_replace(proposal, argument, ls_strings_join(proposal->arena, spelled, ", ")));
  }
  if (edits.len > 0)
    ls_propose(proposal, edits, "use `%s`, which took the old handle's place",
               ls_strings_join(proposal->arena, names, "`, `"));
}

void ls_propose_fresh_handles(LsProposal *proposal) {
  enum {
    MAX_CHOICES = 4
  };
  LsScheduleCall call;
  if (!ls_schedule_call_of(proposal, &call))
    return;
  /* Lanes and unrolling are meant for the inner part of a split, and all else for the outer. */
  const char *method = call.step->primitive->name;
  gboolean inner_first = g_str_equal(method, "vectorize") || g_str_equal(method, "unroll");
  for (int i = 0; i < MAX_CHOICES; i++)
    propose_successors(&call, inner_first ? MAX_CHOICES - 1 - i : i);
}

/* What these ask for is much the same at a neighbouring loop. */
static const char *const movable[] = {"parallel", "vectorize",           "bind",
                                      "rfactor",  "decompose_reduction", NULL};

static void propose_at(const LsScheduleCall *call, int position, const LsStmt *loop) {
  LsProposal *proposal = call->proposal;
  const LsPrimitive *primitive = call->step->primitive;
  LsArgs args = ls_list_copy(proposal->arena, call->step->args);
  args.items[position].id = loop->id;
  if (!ls_primitive_apply(proposal->arena, primitive, call->program, args, (LsKeywords){0},
                          (LsSpan){0})
           .program)
    return;
  const LsPyNode *argument =
      ls_script_argument(call->call, position, primitive->params[position].name);
  ls_propose(
      proposal,
      LS_LIST_OF(LsEdits, ls_script_replace(proposal, argument, ls_spell_handle(call, loop))),
      "call `%s` on `%s`, the nearest loop that allows it", primitive->name, ls_stmt_name(loop));
}

void ls_propose_other_loop(LsProposal *proposal) {
  LsScheduleCall call;
  if (!ls_schedule_call_of(proposal, &call) ||
      !g_strv_contains(movable, call.step->primitive->name))
    return;
  LsArgs args = call.step->args;
  int position = 0;
  while (position < args.len && args.items[position].kind != LS_ARG_LOOP)
    position++;
  LsSite site =
      position < args.len ? ls_schedule_call_site(&call, args.items[position].id) : (LsSite){0};
  if (!site.stmt)
    return;
  LsStmts nest = ls_site_loops(proposal->arena, site, NULL);
  int asked = nest.len;
  for (const LsStmt *loop = site.stmt; loop->kind == LS_STMT_LOOP; loop = loop->body)
    ls_list_push(proposal->arena, &nest, loop);
  for (int distance = 1; distance < nest.len; distance++)
    for (int i = 0; i < nest.len; i++)
      if (ABS(i - asked) == distance)
        propose_at(&call, position, nest.items[i]);
}

/* The factors of the split that made @loop, changed so that it has @extent iterations. */
static LsEdits resize_split(LsProposal *proposal, const LsStmt *loop, const char *extent) {
  LsEdits edits = {0};
  LS_EACH (step, proposal->timeline->steps) {
    if (!step->primitive || !g_str_equal(step->primitive->name, "split"))
      continue;
    const LsPyNode *factors =
        ls_script_argument(ls_script_call(proposal, step->span), 1, "factors");
    if (!factors || (factors->kind != LS_PY_NODE_LIST && factors->kind != LS_PY_NODE_TUPLE) ||
        factors->n_children != step->links.len)
      continue;
    for (int i = 0; i < step->links.len; i++) {
      if (step->links.items[i].to != loop->id)
        continue;
      ls_list_push(proposal->arena, &edits, ls_script_replace(proposal, factors->child[i], extent));
      if (!strstr(ls_script_text(proposal, factors), "None") || step->links.len == 2)
        ls_list_push(proposal->arena, &edits,
                     ls_script_replace(proposal, factors->child[i == 0], "None"));
    }
  }
  return edits;
}

/* Splits the loop just before it is bound, and binds the inner part. */
static LsEdits split_for_binding(const LsScheduleCall *bind, const LsStmt *loop,
                                 const char *extent) {
  LsProposal *proposal = bind->proposal;
  LsArena *arena = proposal->arena;
  const LsPyNode *argument = ls_script_argument(bind->call, 0, "loop");
  const char *lane =
      ls_script_new_name(proposal, ls_format(arena, "%s_thread", ls_stmt_name(loop)));
  const char *split = ls_script_method_call(
      proposal, ls_script_text(proposal, ls_script_receiver(bind->call)), "split",
      LS_LIST_OF(LsStrings, ls_script_text(proposal, argument),
                 ls_format(arena, "factors=[None, %s]", extent)));
  return ls_script_pass_inner_part(proposal, argument, split, lane);
}

void ls_propose_matching_split(LsProposal *proposal) {
  LsScheduleCall bind;
  if (!ls_schedule_call_of(proposal, &bind))
    return;
  const LsStmt *loop = ls_program_find(bind.program, proposal->diag->labels.items[0].node, NULL);
  const LsStmt *model = ls_program_find(bind.program, proposal->diag->labels.items[1].node, NULL);
  if (!loop || !model || model->loop.range.extent->kind != LS_EXPR_INT)
    return;
  const char *extent = ls_print_expr(proposal->arena, model->loop.range.extent);
  LsEdits edits = resize_split(proposal, loop, extent);
  ls_propose(proposal, edits.len > 0 ? edits : split_for_binding(&bind, loop, extent),
             "split for %s threads, as `%s` has", extent, ls_stmt_name(model));
}
