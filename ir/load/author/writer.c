#include "ir/load/author/writer.h"

#include "ir/core/edit.h"
#include "ir/core/walk.h"
#include "ir/load/fix/block-script.h"
#include "ir/load/fix/replay.h"
#include "ir/load/fix/stage-script.h"
#include "ir/tensorize/stages.h"

/* A deeper nest is not worth a name for each loop. */
enum {
  MAX_UNPACKED = 8
};

LsScriptWriter ls_writer_new(LsArena *arena, const LsDesk *desk) {
  LsScriptWriter writer = {
      .arena = arena,
      .desk = desk,
      .proposal = {.arena = arena, .timeline = desk->focus->timeline, .script = desk->script},
      .names = {.stages = desk->plan ? desk->plan->schedule : NULL},
  };
  LS_EACH (variable, desk->stop->variables)
    if (!g_str_equal(variable.name, "_"))
      ls_list_push(arena, &writer.names.variables, variable);
  if (desk->creation) {
    ls_list_push(arena, &writer.lines, desk->creation);
    ls_list_push(arena, &writer.new_names, desk->schedule);
  }
  return writer;
}

const char *ls_writer_new_name(LsScriptWriter *writer, const char *wish) {
  const char *name = ls_desk_new_name(writer->arena, writer->desk, wish, writer->new_names);
  ls_list_push(writer->arena, &writer->new_names, name);
  return name;
}

static const char *spell_in_stages(const LsScriptWriter *writer, LsId node) {
  LsProposal proposal = writer->proposal;
  LsSpot spot = {.proposal = &proposal, .step = &writer->names, .state = writer->names.stages};
  LS_EACH (stage, spot.state->stages) {
    if (stage->id == node)
      return ls_spell_stage(spot, stage->origin);
    if (stage->origin->outputs.items[0]->id == node)
      return ls_spell_tensor(spot, stage->origin);
    LS_EACH (leaf, stage->leaves)
      if (leaf->id == node)
        return ls_spell_axis(spot, stage->origin, leaf);
  }
  return NULL;
}

const char *ls_writer_spell(const LsScriptWriter *writer, LsId node) {
  const LsDesk *desk = writer->desk;
  if (desk->plan)
    return spell_in_stages(writer, node);
  LsProposal proposal = writer->proposal;
  LsScheduleCall call = {.proposal = &proposal,
                         .step = &writer->names,
                         .program = desk->program,
                         .schedule = desk->schedule,
                         .dialect = desk->dialect};
  const LsStmt *stmt = ls_program_find(desk->program, node, NULL);
  return stmt ? ls_spell_handle(&call, stmt) : NULL;
}

static const char *name_loop(LsScriptWriter *writer, const LsStmt *loop) {
  const char *name = ls_writer_new_name(writer, ls_stmt_name(loop));
  ls_list_push(writer->arena, &writer->names.variables, (LsVariable){name, loop->id});
  return name;
}

/* `i, j, k = sch.get_loops(block)`, unless one of those loops has a name already. */
static gboolean unpack_nest(LsScriptWriter *writer, const LsStmt *block) {
  LsArena *arena = writer->arena;
  LsStmts loops =
      ls_site_loops(arena, ls_program_site(arena, writer->desk->program, block->id), NULL);
  LS_EACH (loop, loops)
    if (loops.len > MAX_UNPACKED || ls_script_variable(&writer->names, loop->id))
      return FALSE;
  LsStrings names = {0};
  LS_EACH (loop, loops)
    ls_list_push(arena, &names, name_loop(writer, loop));
  const char *targets = names.len == 1 ? ls_format(arena, "(%s,)", names.items[0])
                                       : ls_strings_join(arena, names, ", ");
  ls_list_push(arena, &writer->lines,
               ls_format(arena, "%s = %s.get_loops(%s)", targets, writer->desk->schedule,
                         ls_writer_spell(writer, block->id)));
  return TRUE;
}

const char *ls_writer_fetch(LsScriptWriter *writer, LsId node) {
  const char *spelled = ls_writer_spell(writer, node);
  if (!spelled || writer->desk->plan || ls_script_variable(&writer->names, node))
    return spelled;
  const LsStmt *loop = ls_program_find(writer->desk->program, node, NULL);
  if (loop->kind != LS_STMT_LOOP)
    return spelled;
  LsStmts blocks = ls_stmt_outer_blocks(writer->arena, loop);
  if (!unpack_nest(writer, ls_list_last(blocks)))
    ls_list_push(writer->arena, &writer->lines,
                 ls_format(writer->arena, "%s = %s", name_loop(writer, loop), spelled));
  return ls_script_variable(&writer->names, node);
}

static const LsPyNode *last_import(const LsPyNode *script) {
  const LsPyNode *found = NULL;
  LS_EACH (statement, ls_py_children(script, 0))
    if (statement->kind == LS_PY_NODE_IMPORT || statement->kind == LS_PY_NODE_IMPORT_FROM)
      found = statement;
  return found;
}

/* Empty if the lines have no room. */
static LsEdits make_edits(const LsScriptWriter *writer) {
  const LsDesk *desk = writer->desk;
  const LsProposal *proposal = &writer->proposal;
  LsEdits edits = {0};
  const LsPyNode *imports = last_import(desk->script);
  if (desk->import && imports)
    ls_list_push(writer->arena, &edits, ls_script_insert_after(proposal, imports, desk->import));
  LsStrings lines = {0};
  for (int i = 0; desk->creation && i < 2; i++)
    ls_list_push(writer->arena, &lines, "");
  if (desk->import && !imports)
    ls_list_push(writer->arena, &lines, desk->import);
  ls_list_extend(writer->arena, &lines, writer->lines);
  LS_EACH (line, lines)
    ls_list_push(writer->arena, &edits, ls_script_insert_after(proposal, desk->statement, line));
  if (!ls_edits_are_sound(writer->arena, edits))
    return (LsEdits){0};
  return ls_edits_compose(writer->arena, proposal->timeline->source, edits, (LsEdits){0});
}

/* Where the text of the last edit stands in @edited. The edits only insert. */
static LsSpan find_new_lines(LsEdits edits, const LsSource *edited) {
  guint32 end = ls_list_last(edits).span.start;
  LS_EACH (edit, edits)
    end += strlen(edit.text);
  return (LsSpan){edited, end - strlen(ls_list_last(edits).text), end};
}

static gboolean lies_in(LsSpan span, LsSpan outer) {
  return span.source == outer.source && outer.start <= span.start && span.start < outer.end;
}

static gboolean was_there_before(const LsTimeline *before, const LsDiag *diag) {
  LS_EACH (old, before->diagnostics)
    if (old->code == diag->code && g_str_equal(old->message, diag->message))
      return TRUE;
  return FALSE;
}

/* As the editor shows it, before the new @lines have pushed it down. */
static int present_line(const LsDesk *desk, LsSpan lines, LsSpan span) {
  int added = lines.source->n_lines - desk->focus->timeline->source->n_lines;
  return ls_span_position(span).line -
         (span.source == lines.source && span.start >= lines.end ? added : 0);
}

static void judge(LsArena *arena, const LsDesk *desk, LsMoveTrial *trial) {
  const LsTimeline *timeline = trial->timeline;
  LsSpan lines = find_new_lines(trial->edits, timeline->source);
  trial->step = -1;
  LS_EACH (step, timeline->steps)
    if (step->parent >= 0 && lies_in(step->span, lines))
      trial->step = step->index;
  LS_EACH (diag, timeline->diagnostics) {
    gboolean is_ours =
        lies_in(diag->span, lines) || (trial->step >= 0 && diag->step == trial->step);
    if (diag->severity == LS_SEVERITY_NOTE || (!is_ours && was_there_before(desk->timeline, diag)))
      continue;
    if (diag->severity == LS_SEVERITY_ERROR && is_ours && !trial->refusal)
      trial->refusal = diag->message;
    else if (diag->severity == LS_SEVERITY_ERROR)
      trial->caveat = ls_format(arena, "line %d would then fail: %s",
                                present_line(desk, lines, diag->span), diag->message);
    else if (!trial->caveat)
      trial->caveat = diag->message;
  }
  if (trial->refusal || (trial->step >= 0 && ls_timeline_snapshot(timeline, trial->step)->module))
    return;
  /* A TE state that cannot be lowered is only an error if no later call mends it. */
  const LsTeSchedule *state = trial->step >= 0 ? timeline->steps.items[trial->step]->stages : NULL;
  LsStageFaults faults =
      state && !state->call.refused ? ls_tensorized_plan(arena, state)->faults : (LsStageFaults){0};
  trial->refusal = faults.len > 0 ? faults.items[0].diag->message
                                  : "the script would not get as far as this call";
}

LsMoveTrial ls_writer_try(const LsScriptWriter *writer) {
  LsArena *arena = writer->arena;
  const LsFocus *focus = writer->desk->focus;
  LsMoveTrial trial = {.code = ls_strings_join(arena, writer->lines, "\n"),
                       .edits = make_edits(writer)};
  if (trial.edits.len > 0)
    trial.timeline = ls_replay_text(arena, focus->timeline,
                                    ls_edits_apply(arena, focus->timeline->source, trial.edits),
                                    &writer->desk->options);
  if (trial.timeline)
    judge(arena, writer->desk, &trial);
  else
    trial.refusal = "there is no room for a line at this place of the script";
  return trial;
}

LsMoveTrial ls_trial_keep(LsArena *arena, const LsDesk *desk, LsMoveTrial trial) {
  return (LsMoveTrial){
      .refusal = ls_strdup(arena, trial.refusal),
      .caveat = ls_strdup(arena, trial.caveat),
      .code = ls_strdup(arena, trial.code),
      .edits = ls_edits_compose(arena, desk->focus->timeline->source, trial.edits, (LsEdits){0}),
  };
}
