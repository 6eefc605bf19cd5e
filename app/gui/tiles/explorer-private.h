/* Shared by explorer.c, which has the settings and the study, and explorer-work.c. */
#pragma once

#include "app/gui/job.h"
#include "app/gui/tiles/explorer.h"

typedef struct LsMeasuring LsMeasuring;

struct _LsExplorer {
  GObject parent_instance;
  LsDocument *document;
  gboolean is_awake;
  gboolean is_stale; /* something changed while it was asleep */

  /* Settings are only ever added to their arena, so a worker may go on reading the old ones. */
  LsArena *settings;
  const LsMachine *machine;
  const LsFlags *flags; /* NULL until they are chosen */
  LsSizes sizes;
  LsPins pins;
  const char *subject;
  gboolean is_compiling;
  gboolean compiles_next_input, keeps_step;
  gboolean awaits_compilation; /* the last step is shown when it comes */

  LsJob studying, trying, surveying, measuring, writing;
  const LsTileStudy *study;
  const LsTileTrial *baseline, *trial;
  LsChoice choice;
  gboolean trials_are_quick;
  const LsTileSurvey *modelled, *survey; /* before and after measuring */
  LsMeasuring *progress;
};

/* Hands the settings to the script, which evaluates again if it is compiling or was. */
void ls_explorer_recompile(LsExplorer *self);

void ls_explorer_start_survey(LsExplorer *self);
