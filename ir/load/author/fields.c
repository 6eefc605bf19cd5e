/* Subjects, and the fields that TensorIR and TE moves have in common. */
#include "ir/load/author/forms.h"

enum {
  USUAL_FACTOR = 8
};

static void add_to_nest(LsSubject *subject, LsId id, const char *name, const LsExpr *extent) {
  if (id == subject->id)
    subject->position = subject->nest.len;
  ls_list_push(subject->arena, &subject->nest,
               (LsNestLoop){id, name, extent && extent->kind == LS_EXPR_INT ? extent->value : 0});
}

static void find_in_blocks(LsSubject *subject) {
  subject->site = ls_program_site(subject->arena, subject->desk->program, subject->id);
  if (!subject->site.stmt)
    return;
  subject->name = ls_stmt_name(subject->site.stmt);
  subject->is_loop = subject->site.stmt->kind == LS_STMT_LOOP;
  LsStmts path = subject->site.path;
  int first = path.len - 1;
  while (subject->is_loop && path.items[first - 1]->kind == LS_STMT_LOOP &&
         path.items[first - 1]->body == path.items[first])
    first--;
  for (const LsStmt *loop = path.items[first]; loop->kind == LS_STMT_LOOP; loop = loop->body)
    add_to_nest(subject, loop->id, ls_stmt_name(loop), loop->loop.range.extent);
}

static void find_in_stages(LsSubject *subject) {
  const LsTePlan *plan = subject->desk->plan;
  LS_EACH (placement, plan->placements) {
    if (placement->stage->id == subject->id) {
      subject->owner = placement;
      subject->name = placement->stage->origin->name;
    }
    LS_EACH (leaf, placement->stage->leaves)
      if (leaf->id == subject->id) {
        subject->owner = placement;
        subject->name = leaf->var->name;
        subject->is_loop = TRUE;
      }
  }
  if (!subject->is_loop)
    return;
  gboolean has_extents = plan->has_bounds && ls_placement_has_loops(subject->owner);
  LS_EACH (leaf, subject->owner->stage->leaves)
    add_to_nest(subject, leaf->id, leaf->var->name,
                has_extents ? ls_stage_loop_extent((LsStageLoop){subject->owner, leaf}) : NULL);
}

LsSubject ls_subject_new(LsArena *arena, const LsDesk *desk, LsId id) {
  LsSubject subject = {.arena = arena, .desk = desk, .id = id};
  if (desk->plan)
    find_in_stages(&subject);
  else
    find_in_blocks(&subject);
  return subject.name ? subject : (LsSubject){0};
}

LsFormChoices ls_choices_of_strings(const LsSubject *subject, LsStrings strings) {
  LsProposal spelling = {.arena = subject->arena};
  LsFormChoices choices = {0};
  LS_EACH (text, strings)
    ls_list_push(subject->arena, &choices, (LsFormChoice){text, ls_script_string(&spelling, text)});
  return choices;
}

void ls_choices_add(LsArena *arena, LsFormChoices *choices, const char *label, LsIds nodes) {
  int namesakes = 0;
  LS_EACH (choice, *choices) {
    if (ls_list_last(choice.nodes) == ls_list_last(nodes))
      return;
    namesakes += g_str_equal(choice.label, label) ||
                 g_str_has_prefix(choice.label, ls_format(arena, "%s (", label));
  }
  label = namesakes ? ls_format(arena, "%s (%d)", label, namesakes + 1) : label;
  ls_list_push(arena, choices, (LsFormChoice){label, NULL, ls_list_copy(arena, nodes)});
}

gint64 ls_suggest_factor(gint64 extent) {
  for (gint64 factor = USUAL_FACTOR; factor > 1; factor /= 2)
    if (extent == 0 || (extent > factor && extent % factor == 0))
      return factor;
  for (gint64 factor = USUAL_FACTOR; factor > 2; factor--)
    if (extent > factor && extent % factor == 0)
      return factor;
  return extent > USUAL_FACTOR ? USUAL_FACTOR : 2;
}

/* The next loop; the next two; and so on. */
static LsFormChoices offer_inner_loops(const LsSubject *subject) {
  LsFormChoices choices = {0};
  LsIds ids = {0};
  LsStrings names = {0};
  for (int i = subject->position + 1; i < subject->nest.len; i++) {
    ls_list_push(subject->arena, &ids, subject->nest.items[i].id);
    ls_list_push(subject->arena, &names, subject->nest.items[i].name);
    ls_choices_add(subject->arena, &choices, ls_strings_join(subject->arena, names, ", "), ids);
  }
  return choices;
}

const LsFieldSpec ls_field_inner_loops = {"With", .offer = offer_inner_loops,
                                          .lack = "no loop stands alone directly inside it"};

/* The subject changes places with its neighbour. */
static const char *suggest_order(const LsSubject *subject) {
  if (subject->nest.len < 2)
    return NULL;
  LsStrings names = {0};
  LS_EACH (loop, subject->nest)
    ls_list_push(subject->arena, &names, loop.name);
  int outer = MIN(subject->position, names.len - 2);
  names.items[outer] = subject->nest.items[outer + 1].name;
  names.items[outer + 1] = subject->nest.items[outer].name;
  return ls_strings_join(subject->arena, names, ", ");
}

static const char *spell_order(LsScriptWriter *writer, const LsSubject *subject, const char *text) {
  g_auto(GStrv) words = g_strsplit_set(text, ", ", -1);
  gboolean *is_used = ls_new_array(writer->arena, gboolean, subject->nest.len);
  LsStrings handles = {0};
  for (char **word = words; *word; word++) {
    if (!**word)
      continue;
    int i = 0;
    while (i < subject->nest.len &&
           (is_used[i] || !g_str_equal(subject->nest.items[i].name, *word)))
      i++;
    const char *handle =
        i < subject->nest.len ? ls_writer_fetch(writer, subject->nest.items[i].id) : NULL;
    if (!handle)
      return NULL;
    is_used[i] = TRUE;
    ls_list_push(writer->arena, &handles, handle);
  }
  return handles.len > 1 ? ls_strings_join(writer->arena, handles, ", ") : NULL;
}

const LsFieldSpec ls_field_order = {"Order", "two or more loops of this nest, outermost first",
                                    .lack = "no other loop is nested directly with it",
                                    .suggest = suggest_order, .spell = spell_order};

LsStrings ls_thread_names(void) {
  static const char *names[] = {"threadIdx.x", "threadIdx.y", "threadIdx.z", "blockIdx.x",
                                "blockIdx.y",  "blockIdx.z",  "vthread.x",   "vthread.y"};
  return (LsStrings){names, G_N_ELEMENTS(names), 0};
}

LsStrings ls_scope_names(void) {
  static const char *names[] = {"local", "shared", "shared.dyn", "warp", "global"};
  return (LsStrings){names, G_N_ELEMENTS(names), 0};
}

static LsFormChoices offer_scopes(const LsSubject *subject) {
  return ls_choices_of_strings(subject, ls_scope_names());
}

const LsFieldSpec ls_field_scope = {"Scope", .offer = offer_scopes};
const LsFieldSpec ls_field_align_factor = {"Factor", "the stride becomes a multiple of this…",
                                           .suggestion = "32"};
const LsFieldSpec ls_field_align_offset = {"Offset", "…plus this", .suggestion = "8"};
