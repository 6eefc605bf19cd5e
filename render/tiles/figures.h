/* The figures of a trial in words, for the window and the terminal alike. */
#pragma once

#include "render/tiles/study.h"

typedef enum {
  LS_FIGURE_BUFFER,
  LS_FIGURE_CORES,
  LS_FIGURE_RECOMPUTATION,
  LS_FIGURE_COST,
  LS_N_FIGURES,
} LsFigureKind;

typedef enum {
  LS_MOOD_PLAIN,
  LS_MOOD_GOOD,
  LS_MOOD_BAD,
} LsMood;

typedef struct {
  const char *title, *value, *remark;
  const char *details; /* what it is made of, a line for each part */
  LsMood mood;         /* of the remark */
  double share;        /* how full a bar would be, from 0 to 1 */
} LsFigureText;

/* The cost is compared with that of @baseline. */
LsFigureText ls_figure_text(LsArena *arena, LsFigureKind kind, const LsMachine *machine,
                            const LsEstimate *estimate, const LsEstimate *baseline);
