/* Moves: schedule calls on one loop or block, written into the user's script for them. A move is
 * offered only after the edited script has been replayed, so whatever refuses it here is what TVM
 * would say at that line.
 *
 * These functions replay the script many times, so a window calls them from a worker. They only
 * read the timeline. */
#pragma once

#include "ir/load/load.h"

/* A node of the program on view at a step. A store stands for its block, and a buffer for the block
 * that writes it. New calls go just after that step. */
typedef struct {
  const LsTimeline *timeline;
  int step;
  LsId node;
  LsLoadOptions options; /* as the timeline was loaded with; the cancellable ends the work */
} LsFocus;

/* What comes of writing a move. */
typedef struct {
  const char *refusal; /* why it cannot be made; then the rest may be unset */
  const char *caveat;  /* a warning about it, or a later line that it breaks; or NULL */
  const char *code;    /* the new lines */
  LsEdits edits;       /* of the focus's script */

  /* Set only by ls_move_try(). */
  const LsTimeline *timeline; /* of the edited script */
  int step;                   /* the move's */
} LsMoveTrial;

/* An argument that the user may choose. */
typedef struct {
  const char *label;
  const char *hint;  /* or NULL */
  LsStrings choices; /* empty if it is typed */
  const char *value; /* one with which the move is accepted, if one was found */
} LsField;

typedef struct {
  const char *name, *summary;
  LS_LIST(LsField) fields;
  LsMoveTrial trial; /* with the values of the fields */
} LsMove;

typedef struct {
  const char *subject;   /* "loop `i`" */
  const char *refusal;   /* why nothing can be written here; then there are no moves */
  LS_LIST(LsMove) moves; /* those that are accepted come first */
} LsMoves;

LsMoves ls_moves_list(LsArena *arena, const LsFocus *focus);

/* Whether each field has a value. If not, the move has nothing to work on. */
gboolean ls_move_is_complete(const LsMove *move);
LsStrings ls_move_values(LsArena *arena, const LsMove *move);

/* All that there are for the kind of schedule at @step, whether or not they apply. This
 * is quick. */
typedef struct {
  const char *name, *summary;
  gboolean on_loops, on_blocks;
} LsMoveKind;
typedef LS_LIST(LsMoveKind) LsMoveKinds;
LsMoveKinds ls_move_kinds(LsArena *arena, const LsTimeline *timeline, int step);

/* @values has one for each field of the move called @name. */
LsMoveTrial ls_move_try(LsArena *arena, const LsFocus *focus, const char *name, LsStrings values);

/* A loop under which the focused block might be computed. */
typedef struct {
  LsId loop;         /* in the focus's timeline */
  const char *move;  /* `compute_at` or `reverse_compute_at` */
  const char *place; /* "x_0 of smooth", which is also the value of that move's field */
  LsMoveTrial trial;

  /* The rest is set unless the trial has a refusal. */
  const char *buffer; /* the part that is alive at a time: "rows[10, 16]" */
  gint64 bytes;       /* of that; 0 if they depend on a symbolic size */
  double repeats;     /* how often an element is computed, tails included; 0 likewise */
} LsAttachPoint;
typedef LS_LIST(LsAttachPoint) LsAttachPoints;

/* In the loops of its readers and then of its writers, outermost first. */
LsAttachPoints ls_attach_points(LsArena *arena, const LsFocus *focus);

/* "640 B, computed 1.18×" */
const char *ls_attach_point_cost(LsArena *arena, const LsAttachPoint *point);
