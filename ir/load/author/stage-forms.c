/* The moves of a TE schedule. */
#include "ir/load/author/forms.h"

static const char *suggest_factor_at(const LsSubject *subject, int position) {
  gint64 extent = position < subject->nest.len ? subject->nest.items[position].extent : 0;
  return ls_format(subject->arena, "%" G_GINT64_FORMAT, ls_suggest_factor(extent));
}

static const char *suggest_factor(const LsSubject *subject) {
  return suggest_factor_at(subject, subject->position);
}

static const char *suggest_next_factor(const LsSubject *subject) {
  return suggest_factor_at(subject, subject->position + 1);
}

static LsFormChoices offer_next_loop(const LsSubject *subject) {
  LsFormChoices choices = ls_field_inner_loops.offer(subject);
  return ls_list_slice(choices, 0, MIN(choices.len, 1));
}

static LsFormChoices offer_amounts(const LsSubject *subject) {
  LsFormChoices choices =
      LS_LIST_OF(LsFormChoices, {"the inner loop", "factor"}, {"the outer loop", "nparts"});
  return ls_list_copy(subject->arena, choices);
}

static LsFormChoices offer_threads(const LsSubject *subject) {
  const char *te = ls_desk_package(subject->arena, subject->desk, "tvm.te");
  LsFormChoices choices = ls_choices_of_strings(subject, ls_thread_names());
  for (int i = 0; i < choices.len; i++)
    choices.items[i].code =
        ls_format(subject->arena, "%s.thread_axis(%s)", te ? te : "te", choices.items[i].code);
  return choices;
}

static void add_loop(LsArena *arena, LsFormChoices *choices, LsStageLoop loop) {
  const LsStage *stage = loop.owner->stage;
  ls_choices_add(arena, choices,
                 ls_format(arena, "%s of %s", loop.axis->var->name, stage->origin->name),
                 LS_LIST_OF(LsIds, stage->id, loop.axis->id));
}

/* A stage can go under any loop that is around its readers, whichever stage that belongs to. */
static LsFormChoices offer_reader_loops(const LsSubject *subject) {
  LsFormChoices choices = {0};
  LS_EACH (reader, subject->owner->readers) {
    LS_EACH (loop, reader->path)
      add_loop(subject->arena, &choices, loop);
    LS_EACH (leaf, reader->stage->leaves)
      add_loop(subject->arena, &choices, (LsStageLoop){reader, leaf});
  }
  return choices;
}

static LsFormChoices offer_inputs(const LsSubject *subject) {
  LsBuffers inputs = ls_te_inputs(subject->arena, subject->owner->stage->op->bodies);
  LsFormChoices choices = {0};
  LS_EACH (input, inputs)
    ls_choices_add(subject->arena, &choices, input->name, LS_LIST_OF(LsIds, input->id));
  return choices;
}

static LsFormChoices offer_pragmas(const LsSubject *subject) {
  return ls_choices_of_strings(subject,
                               LS_LIST_OF(LsStrings, "auto_unroll_max_step", "unroll_explicit"));
}

static const LsFieldSpec amount = {"Extent", .suggest = suggest_factor};
static const LsFieldSpec amount_kind = {"Of", .offer = offer_amounts};
static const LsFieldSpec next_loop = {"With", .offer = offer_next_loop,
                                      .lack = "it is the innermost loop of its stage"};
static const LsFieldSpec height = {"Height", .suggest = suggest_factor};
static const LsFieldSpec width = {"Width", .suggest = suggest_next_factor};
static const LsFieldSpec thread = {"Thread", .offer = offer_threads};
static const LsFieldSpec reader_loop = {
    "Loop",
    .offer = offer_reader_loops,
    .lack = "no stage reads it, and an output stays at the root",
};
static const LsFieldSpec input = {"Tensor", .offer = offer_inputs, .lack = "it reads no tensor"};
static const LsFieldSpec pragma = {"Pragma", .offer = offer_pragmas};
static const LsFieldSpec pragma_value = {"Value", .suggestion = "16"};

/* A form without targets is only offered as a completion. */
static const LsForm forms[] = {
    {"split",
     LS_ON_LOOP,
     "$s, $1=$0",
     {&amount, &amount_kind},
     "$s_outer $s_inner",
     "parent, factor=None, nparts=None",
     "Cut a loop in two"},
    {"tile",
     LS_ON_LOOP,
     "$s, $0, $1, $2",
     {&next_loop, &height, &width},
     "$s_outer $0_outer $s_inner $0_inner",
     "x_parent, y_parent, x_factor, y_factor",
     "Cut two loops into tiles"},
    {"fuse",
     LS_ON_LOOP,
     "$s, $0",
     {&ls_field_inner_loops},
     "$s_$0_fused",
     "*args",
     "Join nested loops into one"},
    {"reorder",
     LS_ON_LOOP,
     "$0",
     {&ls_field_order},
     NULL,
     "*args",
     "Put the loops of a stage in a new order"},
    {"parallel",
     LS_ON_LOOP,
     "$s",
     {NULL},
     NULL,
     "var",
     "Share a loop's iterations among CPU threads"},
    {"vectorize",
     LS_ON_LOOP,
     "$s",
     {NULL},
     NULL,
     "var",
     "Run a loop's iterations as the lanes of a vector"},
    {"unroll", LS_ON_LOOP, "$s", {NULL}, NULL, "var", "Have a loop written out in full"},
    {"bind",
     LS_ON_LOOP,
     "$s, $0",
     {&thread},
     NULL,
     "ivar, thread_ivar",
     "Give each iteration of a loop to a GPU thread or thread block"},
    {"rfactor",
     LS_ON_LOOP,
     "$t, $s",
     {NULL},
     "$t_partial",
     "tensor, axis, factor_axis=0",
     "Keep a partial result for each iteration of a reduce loop",
     TRUE},
    {"storage_align",
     LS_ON_LOOP,
     "$s, $0, $1",
     {&ls_field_align_factor, &ls_field_align_offset},
     NULL,
     "axis, factor, offset",
     "Pad the stride of the stage's buffer along an axis"},
    {"pragma",
     LS_ON_LOOP,
     "$s, $0, $1",
     {&pragma, &pragma_value},
     NULL,
     "var, pragma_type, pragma_value=None",
     "Leave a hint on a loop for lowering"},
    {"compute_at",
     LS_ON_BLOCK,
     "$0",
     {&reader_loop},
     NULL,
     "parent, scope",
     "Compute a stage under a loop of its readers"},
    {"compute_inline",
     LS_ON_BLOCK,
     "",
     {NULL},
     NULL,
     "",
     "Compute a stage's values where they are read"},
    {"compute_root",
     LS_ON_BLOCK,
     "",
     {NULL},
     NULL,
     "",
     "Compute all of a stage before its readers"},
    {"cache_read",
     LS_ON_BLOCK,
     "$0, $1, [$t]",
     {&input, &ls_field_scope},
     "$0_$1",
     "tensor, scope, readers",
     "Have a stage read a copy in another scope",
     TRUE},
    {"cache_write",
     LS_ON_BLOCK,
     "$t, $0",
     {&ls_field_scope},
     "$t_$0",
     "tensor, scope",
     "Have a stage write into another scope, and copy the result back",
     TRUE},
    {"set_scope",
     LS_ON_BLOCK,
     "$0",
     {&ls_field_scope},
     NULL,
     "scope",
     "Move a stage's buffer into another scope"},
    {"double_buffer",
     LS_ON_BLOCK,
     "",
     {NULL},
     NULL,
     "",
     "Fetch the next tile while this one is used"},
    {"tensorize", .parameters = "var, tensor_intrin",
     .summary = "Replace the loops from this one inward by an intrinsic"},
    {"set_store_predicate", .parameters = "predicate",
     .summary = "Store only where a condition holds"},
};

LsForms ls_stage_forms(void) {
  return (LsForms){forms, G_N_ELEMENTS(forms), 0};
}
