/* What was read from a SYCL file, for the user: as an operator graph, and as diagnostics. */
#pragma once

#include "ir/core/diag.h"
#include "ir/graph/op-graph.h"
#include "ir/load/sycl/sites.h"

typedef struct {
  const LsOpGraph *graph;
  LsDiag **diagnostics; /* for each site; NULL where there is nothing to say */
} LsSyclReport;

LsSyclReport ls_sycl_report(LsArena *arena, const LsSyclFile *file);

/* The line that stands for @site in messages. */
int ls_sycl_line(const LsSyclFile *file, const LsSyclSite *site);
