/* A loop, block or buffer in words, for tooltips and completions. */
#pragma once

#include "ir/timeline/timeline.h"

typedef struct {
  const char *title;  /* "loop `i_0`"; NULL if there is no such node */
  LsStrings facts;    /* its range, type and size */
  const char *origin; /* the step that made it; NULL where steps share no history, as in a dump */
} LsDescription;

/* Of @node in the program on view at @step. A store stands for its buffer. */
LsDescription ls_describe_node(LsArena *arena, const LsTimeline *timeline, int step, LsId node);

/* Of the handle called @name, as it is passed to the schedule call that holds @offset. */
LsDescription ls_describe_handle(LsArena *arena, const LsTimeline *timeline, const char *name,
                                 guint32 offset);

/* A line for each part. */
const char *ls_description_text(LsArena *arena, LsDescription description);
