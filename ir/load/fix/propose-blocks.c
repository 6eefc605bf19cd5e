/* Other ways to place a block that `compute_at`, an inline or their reverses could not. Primitives
 * are pure, so each idea is tried on the program first, and only one that TVM accepts is written
 * into the script. */
#include "ir/core/walk.h"
#include "ir/load/fix/block-script.h"
#include "ir/load/fix/proposers.h"
#include "ir/schedule/dataflow.h"

enum {
  MAX_LOOPS_PROPOSED = 4
};

/* A direction: into consumers, or after producers. */
typedef struct {
  const char *attach, *inlining;
  LsStmts (*neighbours)(LsArena *arena, LsSite block, LsDependence kinds);
} Way;

static const Way ways[] = {
    {"compute_at", "compute_inline", ls_successors},
    {"reverse_compute_at", "reverse_compute_inline", ls_predecessors},
};

static const Way *opposite(const Way *way) {
  return way == &ways[0] ? &ways[1] : &ways[0];
}

typedef struct {
  LsScheduleCall call;
  LsArena *arena;
  const Way *way; /* the user's */
  LsSite block;
  LsSite loop; /* its statement is NULL for an inline */
  int n_loops_proposed;
} Placing;

/* @loop is NULL for an inline. NULL if the call is refused. */
static const LsProgram *try_call(const Placing *placing, const LsProgram *program,
                                 const char *method, const LsStmt *block, const LsStmt *loop) {
  LsArgs args = {0};
  ls_list_push(placing->arena, &args, ls_arg_of_block(block->id));
  if (loop)
    ls_list_push(placing->arena, &args, ls_arg_of_loop(loop->id));
  if (loop && placing->loop.stmt)
    ls_list_push(placing->arena, &args,
                 placing->call.step->args.items[2]); /* preserve_unit_loops */
  return ls_primitive_apply(placing->arena, ls_primitive_find(method), program, args,
                            (LsKeywords){0}, (LsSpan){0})
      .program;
}

static gboolean is_accepted(const Placing *placing, const char *method, const LsStmt *block,
                            const LsStmt *loop) {
  return try_call(placing, placing->call.program, method, block, loop) != NULL;
}

/* Edits the user's call where it differs, so that its other arguments stay. */
static LsEdits rewrite_call(const Placing *placing, const char *method, const LsStmt *block,
                            const LsStmt *loop) {
  LsProposal *proposal = placing->call.proposal;
  const LsPyNode *call = placing->call.call;
  const LsPyNode *block_node = ls_script_argument(call, 0, "block");
  const char *block_text = block == placing->block.stmt ? ls_script_text(proposal, block_node)
                                                        : ls_spell_handle(&placing->call, block);
  const char *loop_text = loop ? ls_spell_handle(&placing->call, loop) : NULL;
  LsEdits edits = {0};
  ls_list_push(placing->arena, &edits, ls_script_rename_callee(proposal, call, method));
  if (loop && !placing->loop.stmt) {
    const char *both =
        block_text && loop_text ? ls_format(placing->arena, "%s, %s", block_text, loop_text) : NULL;
    ls_list_push(placing->arena, &edits, ls_script_replace_arguments(proposal, call, both));
    return edits;
  }
  ls_list_push(placing->arena, &edits, ls_script_replace(proposal, block_node, block_text));
  if (loop != placing->loop.stmt)
    ls_list_push(placing->arena, &edits,
                 ls_script_replace(proposal, ls_script_argument(call, 1, "loop"), loop_text));
  return edits;
}

static void propose_opposite(const Placing *placing) {
  const Way *way = opposite(placing->way);
  const char *method = placing->loop.stmt ? way->attach : way->inlining;
  if (is_accepted(placing, method, placing->block.stmt, placing->loop.stmt))
    ls_propose(placing->call.proposal,
               rewrite_call(placing, method, placing->block.stmt, placing->loop.stmt),
               "use `%s` instead", method);
}

/* The blocks that the placed one feeds, or is fed by, at any remove, and that lie outside
 * the loop. */
static LsStmts blocks_left_outside(const Placing *placing) {
  LsStmts found = {0};
  ls_list_push(placing->arena, &found, placing->block.stmt);
  for (int i = 0; i < found.len; i++) {
    LsSite site = ls_schedule_call_site(&placing->call, found.items[i]->id);
    LsStmts neighbours = placing->way->neighbours(placing->arena, site, LS_FEEDS);
    LS_EACH (neighbour, neighbours)
      if (!ls_list_has(found, neighbour) && !ls_stmt_find(placing->loop.stmt, neighbour->id))
        ls_list_push(placing->arena, &found, neighbour);
  }
  return ls_list_slice(found, 1, found.len);
}

/* The calls that have moved other blocks under the loop so far. */
typedef struct {
  const LsProgram *program;
  LsStmts moved;
  LsEdits edits;
} Gathering;

static gboolean gather_one(const Placing *placing, LsStmts outside, Gathering *gathering) {
  LsProposal *proposal = placing->call.proposal;
  const Way *tried[] = {placing->way, opposite(placing->way)};
  for (gsize i = 0; i < G_N_ELEMENTS(tried); i++)
    LS_EACH (block, outside) {
      const LsProgram *next =
          ls_list_has(gathering->moved, block)
              ? NULL
              : try_call(placing, gathering->program, tried[i]->attach, block, placing->loop.stmt);
      if (!next)
        continue;
      const char *line = ls_script_method_call(
          proposal, ls_script_text(proposal, ls_script_receiver(placing->call.call)),
          tried[i]->attach,
          LS_LIST_OF(LsStrings, ls_spell_handle(&placing->call, block),
                     ls_spell_handle(&placing->call, placing->loop.stmt)));
      gathering->program = next;
      ls_list_push(placing->arena, &gathering->moved, block);
      ls_list_push(placing->arena, &gathering->edits,
                   ls_script_insert_before(proposal, placing->call.call, line));
      return TRUE;
    }
  return FALSE;
}

static void propose_gathering(const Placing *placing) {
  LsStmts outside = blocks_left_outside(placing);
  Gathering gathering = {.program = placing->call.program};
  while (gather_one(placing, outside, &gathering)) {
    if (!try_call(placing, gathering.program, placing->way->attach, placing->block.stmt,
                  placing->loop.stmt))
      continue;
    LsStrings names = {0};
    LS_EACH (block, gathering.moved)
      ls_list_push(placing->arena, &names, block->block.name);
    ls_propose(placing->call.proposal, gathering.edits, "first move `%s` under `%s` too",
               ls_strings_join(placing->arena, names, "`, `"), ls_stmt_name(placing->loop.stmt));
    return;
  }
}

static gboolean reduces_over(const LsStmt *block, const LsStmt *loop) {
  LS_EACH (axis, block->block.axes)
    if (axis.kind == LS_AXIS_REDUCE && ls_expr_uses(axis.binding, loop->loop.var))
      return TRUE;
  return FALSE;
}

/* The loops of @host, up to its first reduce loop for a block that comes after it. */
static LsStmts loops_to_offer(const Placing *placing, const LsStmt *host, const Way *way) {
  LsStmts loops =
      ls_site_loops(placing->arena, ls_schedule_call_site(&placing->call, host->id), NULL);
  int count = 0;
  while (count < loops.len && (way == &ways[0] || !reduces_over(host, loops.items[count])))
    count++;
  return ls_list_slice(loops, 0, count);
}

/* Attaches @guest at the loops of @host, nearest in depth to what the user asked for first. */
static void propose_loops_of(Placing *placing, const Way *way, const LsStmt *guest,
                             const LsStmt *host) {
  LsStmts loops = loops_to_offer(placing, host, way);
  int wanted = loops.len - 1;
  if (placing->loop.stmt)
    wanted = MIN(wanted, ls_site_loops(placing->arena, placing->loop, NULL).len);
  for (int distance = 0; distance < loops.len; distance++)
    for (int i = 0; i < loops.len && placing->n_loops_proposed < MAX_LOOPS_PROPOSED; i++) {
      const LsStmt *loop = loops.items[i];
      gboolean is_the_users = way == placing->way && loop == placing->loop.stmt;
      if (ABS(i - wanted) != distance || is_the_users ||
          !is_accepted(placing, way->attach, guest, loop))
        continue;
      placing->n_loops_proposed++;
      ls_propose(placing->call.proposal, rewrite_call(placing, way->attach, guest, loop),
                 "attach `%s` at `%s` of `%s` instead", guest->block.name, ls_stmt_name(loop),
                 host->block.name);
    }
}

/* With @in_loop, only the neighbours under the loop that the user chose; without, the others. */
static void propose_other_loops(Placing *placing, const Way *way, gboolean in_loop) {
  LsStmts neighbours = way->neighbours(placing->arena, placing->block, LS_FEEDS);
  LS_EACH (neighbour, neighbours) {
    if (in_loop != (placing->loop.stmt && ls_stmt_find(placing->loop.stmt, neighbour->id)))
      continue;
    propose_loops_of(placing, way, placing->block.stmt, neighbour);
    /* The attach turned round: the neighbour comes to the block. */
    if (in_loop)
      propose_loops_of(placing, opposite(way), neighbour, placing->block.stmt);
  }
}

static gboolean find_placing(Placing *placing) {
  const LsStep *step = placing->call.step;
  for (gsize i = 0; i < G_N_ELEMENTS(ways); i++) {
    gboolean attaches = g_str_equal(step->primitive->name, ways[i].attach);
    if ((!attaches && !g_str_equal(step->primitive->name, ways[i].inlining)) ||
        step->args.len < (attaches ? 3 : 1) || step->args.items[0].kind != LS_ARG_BLOCK)
      continue;
    placing->way = &ways[i];
    placing->block = ls_schedule_call_site(&placing->call, step->args.items[0].id);
    if (attaches && step->args.items[1].kind == LS_ARG_LOOP)
      placing->loop = ls_schedule_call_site(&placing->call, step->args.items[1].id);
    return placing->block.path.len > 1 && attaches == (placing->loop.stmt != NULL);
  }
  return FALSE;
}

void ls_propose_block_placement(LsProposal *proposal) {
  Placing placing = {.arena = proposal->arena};
  if (!ls_schedule_call_of(proposal, &placing.call) || !find_placing(&placing))
    return;
  propose_opposite(&placing);
  if (placing.loop.stmt) {
    propose_gathering(&placing);
    propose_other_loops(&placing, placing.way, TRUE);
    propose_other_loops(&placing, opposite(placing.way), TRUE);
  }
  propose_other_loops(&placing, placing.way, FALSE);
  propose_other_loops(&placing, opposite(placing.way), FALSE);
}
