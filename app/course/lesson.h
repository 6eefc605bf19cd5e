/* A lesson, as read from its Markdown file. docs/lessons.md describes the format. */
#pragma once

#include "app/course/condition.h"
#include "app/course/prose.h"
#include "ir/core/code.h"
#include "ir/tiling/machine.h"

#define LS_LESSON_FORMAT 1

typedef struct {
  LsRuns text;
  LsConditions conditions; /* all must hold */
  int line;
} LsGoal;

/* A whole script: the lesson's program, and then the lines of one answer. */
typedef struct {
  const char *text;
  int line; /* of those lines, in the lesson's file */
} LsAnswer;
typedef LS_LIST(LsAnswer) LsAnswers;

typedef struct {
  const char *name; /* its file's, without the number and the ending */
  const char *path; /* for messages */
  const char *title, *summary;
  const char *script_name;  /* "tiling.py" */
  const char *view;         /* of the window, in which it opens; or NULL */
  const LsMachine *machine; /* that each script is compiled for; or NULL */
  LsStrings explains;       /* diagnostic codes, in which `*` stands for any text */

  LsProse text, afterwards;
  LS_LIST(LsGoal) goals;
  LS_LIST(LsProse) hints; /* the gentlest first */

  LsAnswer start, solution;
  const char *solution_lines; /* without the program */
  LsAnswers right, wrong;     /* further answers, which only test the goals */
} LsLesson;

/* NULL with @error set to "PATH:LINE: cause". */
const LsLesson *ls_lesson_parse(LsArena *arena, const char *path, const char *text, GError **error);
