/* How each move is spelled, and what its arguments can be. */
#pragma once

#include "ir/load/author/writer.h"

typedef struct {
  LsId id;
  const char *name;
  gint64 extent; /* 0 if it is no number */
} LsNestLoop;

/* The loop or block that moves are made on. */
typedef struct {
  LsArena *arena;
  const LsDesk *desk;
  LsId id;
  const char *name;
  gboolean is_loop;
  LsSite site;              /* in TensorIR */
  const LsPlacement *owner; /* in a TE schedule: the stage, or the one that has the loop */

  /* For a loop: those that it is nested with, with nothing between them. */
  LS_LIST(LsNestLoop) nest;
  int position;
} LsSubject;

/* Its id is 0 if the desk's schedule has no such node. */
LsSubject ls_subject_new(LsArena *arena, const LsDesk *desk, LsId id);

typedef struct {
  const char *label;
  const char *code; /* or NULL, for the handles of the nodes */
  LsIds nodes;
} LsFormChoice;
typedef LS_LIST(LsFormChoice) LsFormChoices;

/* A field is chosen or typed. */
typedef struct {
  const char *label, *hint;

  LsFormChoices (*offer)(const LsSubject *subject);
  /* The refusal if there is no choice. If set, others are tried after the first. */
  const char *lack;

  const char *(*suggest)(const LsSubject *subject);
  const char *suggestion; /* where it does not depend on the subject */
  /* Turns the text into code, or gives NULL. Without it, the text is code. */
  const char *(*spell)(LsScriptWriter *writer, const LsSubject *subject, const char *text);
} LsFieldSpec;

typedef enum {
  LS_ON_LOOP = 1,
  LS_ON_BLOCK = 2,
} LsFormTarget;

enum {
  LS_MAX_FIELDS = 4
};

/* In the patterns, `$0` to `$3` are the fields and `$s` is the subject: as code in @arguments, and
 * by name in @results. `$t` is the tensor of its stage. A result that ends in `#`
 * is numbered, once for each item of the first field. */
typedef struct {
  const char *name;
  LsFormTarget targets;
  const char *arguments;
  const LsFieldSpec *fields[LS_MAX_FIELDS];
  const char *results; /* the names to give them, with spaces between; or NULL */

  /* For TE, which has no registry of primitives. */
  const char *parameters, *summary;
  gboolean of_schedule; /* and not of the stage */
} LsForm;
typedef LS_LIST(const LsForm) LsForms;

/* The commonest first. */
LsForms ls_block_forms(void);
LsForms ls_stage_forms(void);

/* Writes @form and replays it. Everything goes to @arena. */
LsMoveTrial ls_form_try(LsArena *arena, const LsSubject *subject, const LsForm *form,
                        LsStrings values);

/* The one for @subject that is called @name, or NULL. */
const LsForm *ls_form_find(const LsSubject *subject, const char *name);

/* The subject of @focus; if there is none, NULL with @refusal set. */
const LsSubject *ls_focus_subject(LsArena *arena, const LsFocus *focus, const char **refusal);

/* fields.c: what both kinds of schedule have. */

extern const LsFieldSpec ls_field_inner_loops, ls_field_order, ls_field_scope,
    ls_field_align_factor, ls_field_align_offset;

LsStrings ls_thread_names(void);
LsStrings ls_scope_names(void);

/* A choice of each of @strings, as a Python literal. */
LsFormChoices ls_choices_of_strings(const LsSubject *subject, LsStrings strings);

/* Adds a choice of @nodes, unless it is there. Its label is made unique. */
void ls_choices_add(LsArena *arena, LsFormChoices *choices, const char *label, LsIds nodes);

/* A factor that suits a loop of @extent, which is 0 if unknown. */
gint64 ls_suggest_factor(gint64 extent);
