/* What the parts of a report share. */
#pragma once

#include "ir/timeline/deferred.h"
#include "ir/timeline/verifier.h"
#include "render/diff/diff.h"

typedef struct {
  LsStepSummary summary;
  LsVerification verification;
  LsDiffCounts counts; /* set once its section is written */
  gboolean is_idle;    /* it changed nothing, and there is nothing to say about it */
} LsPageStep;

typedef struct {
  LsArena *arena;
  const LsTimeline *timeline;
  GCancellable *cancellable;
  LsPageStep *steps;
  LsDiags diagnostics;  /* those that are shown, errors first; copies that have their fixes */
  const char *omission; /* why a graph could not be laid out */
} LsPage;

enum {
  LS_PAGE_MAX_SCRIPT_LINES = 3000
};

/* A section for each step, within budgets of lines and graphs for the whole page. */
void ls_page_write_steps(LsPage *page, GString *html);

/* The cards of the diagnostics of @step, which may be -1. Returns them. */
LsDiags ls_page_write_problems(const LsPage *page, GString *html, int step);

/* A step's status or verdict as a sign, and with @in_words as a word too. */
void ls_page_write_badge(const LsPage *page, GString *html, int step, gboolean in_words);

/* The line of the script at which @span starts, if the page has it; else 0. */
int ls_page_line(const LsPage *page, LsSpan span);
