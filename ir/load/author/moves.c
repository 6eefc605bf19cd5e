#include "ir/core/walk.h"
#include "ir/load/author/forms.h"
#include "ir/schedule/dataflow.h"

/* Of one field, in the search for a value that is accepted. */
enum {
  MAX_TRIES = 24
};

/* A store's block, or the last block that writes a buffer; else @id. */
static LsId nearest_block(LsArena *arena, const LsModule *module, LsId id) {
  LsId found = id;
  LS_EACH (func, module->funcs) {
    LsSite site = ls_site_find(arena, func, id);
    if (site.stmt)
      return ls_stmt_name(site.stmt) ? id : ls_site_scope(site).stmt->id;
    LsStmts blocks = ls_stmt_collect(arena, func->root->body, LS_STMT_BLOCK);
    LS_EACH (block, blocks)
      LS_EACH (region, block->block.writes)
        if (region.buffer->id == id)
          found = block->id;
  }
  return found;
}

static LsId subject_id(LsArena *arena, const LsFocus *focus) {
  int shown = ls_timeline_shown_step(focus->timeline, focus->step);
  const LsModule *module = shown >= 0 ? ls_timeline_snapshot(focus->timeline, shown)->module : NULL;
  LsId id = module ? nearest_block(arena, module, focus->node) : focus->node;
  const LsTeSchedule *state = module ? focus->timeline->steps.items[shown]->stages : NULL;
  for (int i = 0; state && i < state->stages.len; i++)
    if (state->stages.items[i]->init_id == id)
      id = state->stages.items[i]->id;
  return id;
}

const LsSubject *ls_focus_subject(LsArena *arena, const LsFocus *focus, const char **refusal) {
  LsFocus *exact = ls_arena_copy(arena, focus, sizeof *focus);
  exact->node = subject_id(arena, focus);
  const LsDesk *desk = ls_desk_after_step(arena, exact);
  LsId id = desk->refusal ? 0 : ls_desk_own_id(desk, exact->node);
  LsSubject subject = id ? ls_subject_new(arena, desk, id) : (LsSubject){0};
  if (subject.id)
    return ls_arena_copy(arena, &subject, sizeof subject);
  if (desk->refusal)
    *refusal = desk->refusal;
  else if (id)
    *refusal = ls_format(arena, "it is gone by the end of line %d, where the next call can go",
                         ls_span_position(desk->stop->statement).line);
  else
    *refusal = "this is no loop or block that the schedule has at this step";
  return NULL;
}

static LsForms forms_of(const LsSubject *subject) {
  return subject->desk->plan ? ls_stage_forms() : ls_block_forms();
}

static gboolean suits(const LsForm *form, const LsSubject *subject) {
  return form->targets & (subject->is_loop ? LS_ON_LOOP : LS_ON_BLOCK);
}

const LsForm *ls_form_find(const LsSubject *subject, const char *name) {
  LsForms forms = forms_of(subject);
  for (int i = 0; i < forms.len; i++)
    if (suits(&forms.items[i], subject) && g_str_equal(forms.items[i].name, name))
      return &forms.items[i];
  return NULL;
}

static int count_fields(const LsForm *form) {
  int count = 0;
  while (count < LS_MAX_FIELDS && form->fields[count])
    count++;
  return count;
}

/* Writing. */

typedef struct {
  LsScriptWriter writer;
  const LsSubject *subject;
  const LsForm *form;
  LsStrings values;
  const char *first_code; /* of the first field */
  const char *refusal;
} Draft;

static const char *fetch(Draft *draft, LsId node) {
  const char *handle = ls_writer_fetch(&draft->writer, node);
  if (!handle && !draft->refusal)
    draft->refusal = "the script has no way to refer to it at that line";
  return handle ? handle : "";
}

static const char *spell_choice(Draft *draft, const LsFieldSpec *field, const char *value) {
  LsFormChoices choices = field->offer(draft->subject);
  LS_EACH (choice, choices) {
    if (!g_str_equal(choice.label, value))
      continue;
    LsStrings handles = {0};
    LS_EACH (node, choice.nodes)
      ls_list_push(draft->writer.arena, &handles, fetch(draft, node));
    return choice.code ? choice.code : ls_strings_join(draft->writer.arena, handles, ", ");
  }
  return NULL;
}

static const char *spell_field(Draft *draft, int position) {
  const LsFieldSpec *field = draft->form->fields[position];
  const char *code = draft->values.items[position];
  if (field->offer)
    code = spell_choice(draft, field, code);
  else if (field->spell)
    code = field->spell(&draft->writer, draft->subject, code);
  if (code && *code) {
    draft->first_code = position == 0 ? code : draft->first_code;
    return code;
  }
  draft->refusal = ls_format(draft->writer.arena, "%s needs %s", field->label,
                             field->hint ? field->hint : "a value");
  return "";
}

static const char *as_code(Draft *draft, char key) {
  if (g_ascii_isdigit(key))
    return spell_field(draft, key - '0');
  return fetch(draft, key == 't' ? draft->subject->owner->stage->origin->outputs.items[0]->id
                                 : draft->subject->id);
}

static const char *as_name(Draft *draft, char key) {
  if (!g_ascii_isdigit(key))
    return key == 't' ? draft->subject->owner->stage->origin->name : draft->subject->name;
  g_auto(GStrv) words = g_strsplit(draft->values.items[key - '0'], " ", -1);
  return ls_arena_adopt(draft->writer.arena, g_strjoinv("", words), g_free);
}

static const char *expand(Draft *draft, const char *pattern,
                          const char *(*meaning)(Draft *, char)) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (; *pattern; pattern++) {
    if (*pattern == '$')
      g_string_append(text, meaning(draft, *++pattern));
    else
      g_string_append_c(text, *pattern);
  }
  return ls_strdup(draft->writer.arena, text->str);
}

static int count_items(const char *list) {
  int count = 1, depth = 0;
  for (; *list; list++) {
    depth += (*list == '(') - (*list == ')');
    count += *list == ',' && depth == 0;
  }
  return count;
}

/* "i_0, i_1 = ", or nothing. */
static const char *name_results(Draft *draft) {
  if (!draft->form->results)
    return "";
  LsArena *arena = draft->writer.arena;
  LsStrings names = {0};
  g_auto(GStrv) patterns = g_strsplit(draft->form->results, " ", -1);
  for (char **pattern = patterns; *pattern; pattern++) {
    gboolean is_numbered = g_str_has_suffix(*pattern, "#");
    (*pattern)[strcspn(*pattern, "#")] = '\0';
    const char *wish = expand(draft, *pattern, as_name);
    for (int i = 0; i < (is_numbered ? count_items(draft->first_code) : 1); i++)
      ls_list_push(arena, &names,
                   ls_writer_new_name(&draft->writer,
                                      is_numbered ? ls_format(arena, "%s%d", wish, i) : wish));
  }
  return ls_format(arena, "%s = ", ls_strings_join(arena, names, ", "));
}

LsMoveTrial ls_form_try(LsArena *arena, const LsSubject *subject, const LsForm *form,
                        LsStrings values) {
  Draft draft = {ls_writer_new(arena, subject->desk), subject, form, values};
  const char *receiver = subject->owner && !form->of_schedule
                             ? fetch(&draft, subject->owner->stage->id)
                             : subject->desk->schedule;
  const char *arguments = expand(&draft, form->arguments, as_code);
  if (draft.refusal)
    return (LsMoveTrial){.refusal = draft.refusal};
  ls_list_push(
      arena, &draft.writer.lines,
      ls_format(arena, "%s%s.%s(%s)", name_results(&draft), receiver, form->name, arguments));
  return ls_writer_try(&draft.writer);
}

LsMoveTrial ls_move_try(LsArena *arena, const LsFocus *focus, const char *name, LsStrings values) {
  LsMoveTrial trial = {0};
  const LsSubject *subject = ls_focus_subject(arena, focus, &trial.refusal);
  const LsForm *form = subject ? ls_form_find(subject, name) : NULL;
  if (form && count_fields(form) == values.len)
    return ls_form_try(arena, subject, form, values);
  if (subject)
    trial.refusal = ls_format(arena, "`%s` is no move of `%s`", name, subject->name);
  return trial;
}

/* Listing. */

gboolean ls_move_is_complete(const LsMove *move) {
  LS_EACH (field, move->fields)
    if (!field.value)
      return FALSE;
  return TRUE;
}

LsStrings ls_move_values(LsArena *arena, const LsMove *move) {
  LsStrings values = {0};
  LS_EACH (field, move->fields)
    ls_list_push(arena, &values, field.value);
  return values;
}

static const char *summary_of(const LsForm *form) {
  return form->summary ? form->summary : ls_primitive_find(form->name)->summary;
}

LsMoveKinds ls_move_kinds(LsArena *arena, const LsTimeline *timeline, int step) {
  int shown = ls_timeline_shown_step(timeline, step);
  LsMoveKinds kinds = {0};
  if (shown < 0 || !ls_timeline_snapshot(timeline, shown)->module)
    return kinds;
  LsForms forms = timeline->steps.items[shown]->stages ? ls_stage_forms() : ls_block_forms();
  for (const LsForm *form = forms.items; form < forms.items + forms.len; form++)
    if (form->targets)
      ls_list_push(arena, &kinds,
                   (LsMoveKind){form->name, summary_of(form), form->targets & LS_ON_LOOP,
                                form->targets & LS_ON_BLOCK});
  return kinds;
}

static LsField fill_field(LsArena *arena, const LsSubject *subject, const LsFieldSpec *spec) {
  LsField field = {spec->label, spec->hint};
  LsFormChoices choices = spec->offer ? spec->offer(subject) : (LsFormChoices){0};
  LS_EACH (choice, choices)
    ls_list_push(arena, &field.choices, ls_strdup(arena, choice.label));
  field.value = choices.len > 0
                    ? field.choices.items[0]
                    : ls_strdup(arena, spec->suggest ? spec->suggest(subject) : spec->suggestion);
  return field;
}

static LsMoveTrial try_values(LsArena *arena, const LsSubject *subject, const LsForm *form,
                              const LsMove *move) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  LsStrings values = ls_move_values(scratch, move);
  return ls_trial_keep(arena, subject->desk, ls_form_try(scratch, subject, form, values));
}

static LsMove make_move(LsArena *arena, const LsSubject *subject, const LsForm *form) {
  LsMove move = {form->name, summary_of(form)};
  for (int i = 0; i < count_fields(form); i++) {
    ls_list_push(arena, &move.fields, fill_field(arena, subject, form->fields[i]));
    if (!ls_list_last(move.fields).value && !move.trial.refusal)
      move.trial.refusal = form->fields[i]->lack;
  }
  if (move.trial.refusal)
    return move;
  move.trial = try_values(arena, subject, form, &move);
  if (!move.trial.refusal || move.fields.len == 0 || !form->fields[0]->lack)
    return move;
  LsField *field = &move.fields.items[0];
  GCancellable *cancellable = subject->desk->focus->options.cancellable;
  for (int i = 1;
       i < MIN(field->choices.len, MAX_TRIES) && !g_cancellable_is_cancelled(cancellable); i++) {
    field->value = field->choices.items[i];
    LsMoveTrial trial = try_values(arena, subject, form, &move);
    if (!trial.refusal) {
      move.trial = trial;
      break;
    }
  }
  return move;
}

LsMoves ls_moves_list(LsArena *arena, const LsFocus *focus) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  LsMoves list = {0};
  const LsSubject *subject = ls_focus_subject(scratch, focus, &list.refusal);
  if (!subject)
    return (LsMoves){.refusal = ls_strdup(arena, list.refusal)};
  list.subject = ls_format(arena, "%s `%s`",
                           subject->is_loop ? "loop"
                           : subject->owner ? "stage"
                                            : "block",
                           subject->name);
  LsForms forms = forms_of(subject);
  int n_accepted = 0;
  for (int i = 0; i < forms.len && !g_cancellable_is_cancelled(focus->options.cancellable); i++) {
    if (!suits(&forms.items[i], subject))
      continue;
    LsMove move = make_move(arena, subject, &forms.items[i]);
    ls_list_insert(arena, &list.moves, move.trial.refusal ? list.moves.len : n_accepted++, move);
  }
  return list;
}
