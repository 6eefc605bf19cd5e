/* Fixes for the reductions in a `te.compute`. They edit the operators themselves. */
#include "ir/load/fix/proposers.h"
#include "ir/load/fix/stage-script.h"

#include <string.h>

/* A compute that wraps a reduction in something else. */
typedef struct {
  LsProposal *proposal;
  const LsPyNode *compute;
  const LsPyNode *function;  /* its LAMBDA or DEF */
  const LsPyNode *reduction; /* the CALL of the reducer */
  const char *tensor;        /* the variable that the compute is assigned to, or NULL */
} Nested;

static gboolean is_reduce_axis_name(const LsProposal *proposal, const LsPyNode *node) {
  const LsPyNode *definition = ls_script_definition(proposal, ls_script_text(proposal, node), node);
  return definition && strstr(ls_script_text(proposal, definition), "reduce_axis");
}

/* `te.max` is a reduction or not by its second argument. */
static gboolean is_reducer_call(const LsProposal *proposal, const LsPyNode *call) {
  const LsPyNode *second = ls_script_argument(call, 1, NULL);
  if (ls_script_argument(call, -1, "axis"))
    return TRUE;
  return second && (second->kind == LS_PY_NODE_LIST || second->kind == LS_PY_NODE_TUPLE ||
                    (second->kind == LS_PY_NODE_NAME && is_reduce_axis_name(proposal, second)));
}

static const LsPyNode *find_function(const LsProposal *proposal, const LsPyNode *compute) {
  const LsPyNode *function = ls_script_argument(compute, 1, "fcompute");
  if (function && function->kind == LS_PY_NODE_NAME)
    function = ls_script_definition(proposal, function->name->text, compute);
  if (function && function->kind == LS_PY_NODE_ASSIGN)
    function = function->child[0];
  gboolean is_function =
      function && (function->kind == LS_PY_NODE_LAMBDA || function->kind == LS_PY_NODE_DEF);
  return is_function ? function : NULL;
}

static const char *text_between(const LsProposal *proposal, guint32 start, guint32 end) {
  return ls_span_text(proposal->arena, (LsSpan){proposal->timeline->source, start, end});
}

/* `total[i, j]`, in the function's own parameters. */
static const char *element_of(const Nested *nested, const char *tensor) {
  LsArena *arena = nested->proposal->arena;
  LsPyNodes parameters = ls_py_children(nested->function->child[0], 0);
  LsStrings indices = {0};
  LS_EACH (parameter, parameters)
    ls_list_push(arena, &indices, parameter->name->text);
  return ls_format(arena, "%s[%s]", tensor,
                   indices.len ? ls_strings_join(arena, indices, ", ") : "()");
}

/* The function cut off at the reduction. A `def` is copied under a new name, which is returned. */
static const char *reduction_function(const Nested *nested, const char *tensor, LsEdits *edits) {
  LsProposal *proposal = nested->proposal;
  const LsPyNode *function = nested->function;
  const char *reduction = ls_script_text(proposal, nested->reduction);
  if (function->kind == LS_PY_NODE_LAMBDA) {
    const char *head = text_between(proposal, function->start, function->child[1]->start);
    return ls_format(proposal->arena, "%.*s %s", (int)(strrchr(head, ':') + 1 - head), head,
                     reduction);
  }
  const char *name = ls_script_new_name(proposal, ls_format(proposal->arena, "%s_element", tensor));
  const char *start = text_between(proposal, function->start,
                                   ls_script_statement(proposal, nested->reduction)->start);
  const char *copy =
      ls_format(proposal->arena, "def %s%sreturn %s", name, strchr(start, '('), reduction);
  ls_list_push(proposal->arena, edits, ls_script_insert_before(proposal, nested->compute, copy));
  return name;
}

/* `out.op.reduce_axis` and `s[out].op.reduce_axis` now mean the new stage's. */
static void redirect_reduce_axes(const Nested *nested, const char *tensor, LsEdits *edits) {
  LsProposal *proposal = nested->proposal;
  LsPyNodes attributes = ls_script_collect(proposal, proposal->script, LS_PY_NODE_ATTRIBUTE);
  LS_EACH (attribute, attributes) {
    const LsPyNode *op = attribute->child[0];
    if (!g_str_equal(attribute->name->text, "reduce_axis") || op->kind != LS_PY_NODE_ATTRIBUTE ||
        attribute->start < nested->compute->end)
      continue;
    LsPyNodes names = ls_script_collect(proposal, op, LS_PY_NODE_NAME);
    LS_EACH (name, names)
      if (g_strcmp0(name->name->text, nested->tensor) == 0)
        ls_list_push(proposal->arena, edits, ls_script_replace(proposal, name, tensor));
  }
}

/* The innermost loop of @stage that can hold another stage, or NULL. */
static const LsTeAxis *innermost_loop(const LsStage *stage) {
  const LsTeAxis *found = NULL;
  LS_EACH (leaf, stage->leaves) {
    if (ls_stage_mark(stage, leaf)->kind == LS_LOOP_VECTORIZED)
      break;
    found = leaf;
  }
  return found;
}

/* Keeps the new stage inside its reader, as one nest and one kernel, where the reduction was. */
static void propose_keeping_together(LsProposal *proposal) {
  const LsStep *last =
      proposal->timeline->steps.len ? ls_list_last(proposal->timeline->steps) : NULL;
  if (!last || !last->stages)
    return;
  LsSpot end = ls_spot_after(proposal, last->stages);
  const LsTePlan *plan = ls_te_plan(proposal->arena, last->stages);
  LS_EACH (placement, plan->placements) {
    const LsTeOp *made = placement->stage->origin;
    if (!g_str_equal(made->name, proposal->new_names.items[0]) || placement->readers.len != 1)
      continue;
    const LsStage *reader = placement->readers.items[0]->stage;
    const char *call = ls_spell_attach(end, made, reader->origin, innermost_loop(reader));
    ls_propose(proposal, LS_LIST_OF(LsEdits, ls_script_insert_after(proposal, end.call, call)),
               "attach it inside `%s`", reader->origin->name);
  }
}

static void propose_stage(const Nested *nested) {
  LsProposal *proposal = nested->proposal;
  LsArena *arena = proposal->arena;
  const char *reducer = ls_script_callee_name(nested->reduction);
  const char *tensor = ls_script_new_name(
      proposal, nested->tensor ? ls_format(arena, "%s_%s", nested->tensor, reducer) : "reduced");
  const char *shape = ls_script_text(proposal, ls_script_argument(nested->compute, 0, "shape"));
  const char *old_name = ls_script_text(proposal, ls_script_argument(nested->compute, 2, "name"));
  char quote = old_name && *old_name == '\'' ? '\'' : '"';

  LsEdits edits = {0};
  const char *function = reduction_function(nested, tensor, &edits);
  const char *line = ls_format(arena, "%s = %s(%s, %s, name=%c%s%c)", tensor,
                               ls_script_text(proposal, nested->compute->child[0]), shape, function,
                               quote, tensor, quote);
  ls_list_push(arena, &edits, ls_script_insert_before(proposal, nested->compute, line));
  ls_list_push(arena, &edits,
               ls_script_replace(proposal, nested->reduction, element_of(nested, tensor)));
  redirect_reduce_axes(nested, tensor, &edits);
  LsCandidate *candidate =
      ls_propose(proposal, edits, "give the reduction a stage of its own, `%s`", tensor);
  candidate->changes_input = TRUE;
  candidate->then = propose_keeping_together;
}

void ls_propose_reduction_stage(LsProposal *proposal) {
  Nested nested = {.proposal = proposal, .compute = ls_script_call(proposal, proposal->diag->span)};
  nested.function = find_function(proposal, nested.compute);
  if (!nested.function || !ls_script_argument(nested.compute, 0, "shape"))
    return;
  const LsPyNode *statement = ls_script_statement(proposal, nested.compute);
  if (statement->kind == LS_PY_NODE_ASSIGN && statement->child[1]->kind == LS_PY_NODE_NAME)
    nested.tensor = statement->child[1]->name->text;
  LsPyNodes calls = ls_script_collect(proposal, nested.function->child[1], LS_PY_NODE_CALL);
  LS_EACH (call, calls)
    if (call != nested.function->child[1] && is_reducer_call(proposal, call)) {
      nested.reduction = call;
      propose_stage(&nested);
      return;
    }
}

/* Declares the axis again before the second reduction. */
void ls_propose_own_reduce_axis(LsProposal *proposal) {
  const LsTePlan *plan;
  const LsStageFault *fault = ls_proposal_stage_fault(proposal, &plan);
  if (!fault)
    return;
  const LsPyNode *compute = ls_script_call(proposal, fault->stage->span);
  const char *name = ls_script_variable(proposal->step, fault->axis->id);
  const LsPyNode *definition = ls_script_definition(proposal, name, compute);
  if (!definition || definition->kind != LS_PY_NODE_ASSIGN)
    return;
  LsEdit edit = ls_script_insert_before(proposal, compute, ls_script_text(proposal, definition));
  ls_propose(proposal, LS_LIST_OF(LsEdits, edit), "declare `%s` again for `%s`", name,
             fault->stage->name)
      ->changes_input = TRUE;
}
