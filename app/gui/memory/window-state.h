/* What is remembered of the window from one run to the next, in a key file under the user's state
 * folder. A file of a later version is neither read nor replaced. */
#pragma once

#include "ir/core/list.h"

enum {
  LS_MAX_RECENT_FILES = 8
};

/* A number that is not known is 0. */
typedef struct {
  int width, height;
  gboolean maximized;
  int sidebar_width, steps_height;
  const char *style; /* "light" or "dark"; NULL follows the system */
  LsStrings recent;  /* absolute paths, the latest first */
} LsWindowState;

/* Whatever is missing or unreadable is left unknown. */
LsWindowState ls_window_state_load(LsArena *arena);
gboolean ls_window_state_save(const LsWindowState *state);

void ls_window_state_add_recent(LsArena *arena, LsWindowState *state, const char *path);
