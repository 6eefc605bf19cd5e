/* A diff as HTML, in one column. */
#pragma once

#include "render/diff/diff.h"

typedef struct {
  LsDiags diagnostics; /* whose labels go under their lines */
  int max_rows;        /* past this, unchanged lines are left out, and then the last changes */
  gboolean is_excerpt; /* unchanged lines are always left out */
} LsDiffHtmlOptions;

/* Returns the number of rows that it wrote. */
int ls_html_diff(GString *html, const LsDiff *diff, LsDiffHtmlOptions options);

/* As in `+2 −1`; nothing if all are 0. */
void ls_html_counts(GString *html, LsDiffCounts counts);
