/* A timeline as one page of HTML, which needs no other file, no network and no script. */
#pragma once

#include "ir/load/load.h"

typedef struct {
  gboolean verify;
  LsLoadOptions loading; /* what the timeline was loaded with; its cancellable ends the work */
} LsReportOptions;

typedef struct {
  const char *html;     /* NULL if it was cancelled */
  LsDiags diagnostics;  /* the timeline's, and those that verification found */
  const char *omission; /* why graphs are missing that should be there; or NULL */
} LsReport;

/* It only reads the timeline, but it verifies, looks for fixes and lays graphs out, so a window
 * calls it from a worker. */
LsReport ls_html_report(LsArena *arena, const LsTimeline *timeline, LsReportOptions options);
