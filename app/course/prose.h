/* The text of a lesson: the part of Markdown that both a terminal and the window can show. */
#pragma once

#include "app/course/toy-cache.h"

typedef struct {
  const char *text;
  gboolean is_code, is_emphasised, is_strong;
} LsRun;
typedef LS_LIST(LsRun) LsRuns;

typedef enum {
  LS_SUBJECT_YOURS, /* the learner's script, as it is typed */
  LS_SUBJECT_START,
  LS_SUBJECT_SOLUTION,
} LsLessonSubject;

/* A picture that the compiler draws of a script's last program. */
typedef struct {
  const char *kind;  /* of a graph; NULL for an animation */
  gboolean by_tiles; /* an animation moves a tile at a time, and not an element */
  LsLessonSubject subject;
  LsStrings buffers; /* that an animation shows; none for all */
  LsToyCache cache;  /* that the accesses go through; of no lines if there is none */
  const char *caption;
  int line;
} LsFigure;

typedef enum {
  LS_PASSAGE_PARAGRAPH,
  LS_PASSAGE_HEADING,
  LS_PASSAGE_ITEM,   /* of a list; it has a marker */
  LS_PASSAGE_CODE,   /* one run, of whole lines */
  LS_PASSAGE_FIGURE, /* no runs */
} LsPassageKind;

typedef struct {
  LsPassageKind kind;
  LsRuns runs;
  const char *marker;
  const LsFigure *figure;
} LsPassage;
typedef LS_LIST(LsPassage) LsProse;

/* Plain text with code between backticks, as diagnostics have it. */
const char *ls_runs_text(LsArena *arena, LsRuns runs);
