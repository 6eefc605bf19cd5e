#include "ir/load/sycl/sycl.h"

#include "ir/load/sycl/fixes.h"
#include "ir/load/sycl/report.h"

#include <string.h>

/* Each fix takes several readings of the file. The rest are found once these have been applied. */
#define MAX_FIXES 16

gboolean ls_is_sycl(const LsSource *source) {
  /* Every input comes by here, and a plain search is far quicker than the pattern. */
  if (!strstr(source->text, "ward") && !strstr(source->text, "dpct") &&
      !strstr(source->text, "sycl"))
    return FALSE;
  return g_regex_match_simple("(\\.|->)\\s*(async_)?(pooling|lrn)_(forward|backward)\\s*\\(|"
                              "dpct::dnnl::engine_ext|#\\s*include\\s*<(dpct|sycl)/|"
                              "cudnn(Pooling|LRNCrossChannel)Backward\\s*\\(",
                              source->text, 0, 0);
}

static LsSyclReport add_step(LsTimeline *timeline, const LsSyclFile *file, LsStep step) {
  LsSyclReport report = ls_sycl_report(timeline->arena, file);
  step.parent = timeline->steps.len - 1;
  step.snapshot = (LsSnapshot){.kind = LS_SNAPSHOT_GRAPH,
                               .graph = report.graph,
                               .text = ls_op_graph_listing(timeline->arena, report.graph),
                               .edited = file->source};
  ls_timeline_add_step(timeline, step);
  return report;
}

/* Each step mends one more call, on top of the step before it. */
static void propose_steps(LsTimeline *timeline, const LsSyclFile *file,
                          const LsSyclReport *report) {
  int attempts = 0;
  for (int i = 0; i < file->sites.len && attempts < MAX_FIXES; i++) {
    const LsSyclSite *site = file->sites.items[i];
    const LsSyclFile *fixed;
    LsFix fix;
    if (ls_sycl_verdict(site) == LS_SYCL_SAFE)
      continue;
    attempts++;
    if (!ls_sycl_find_fix(timeline->arena, file, site, &fix, &fixed))
      continue;
    file = fixed;
    add_step(timeline, file,
             (LsStep){.title = ls_format(timeline->arena, "fix: %s", fix.title),
                      .span = report->diagnostics[i]->span,
                      .is_proposed = TRUE});
  }
}

static void add_diagnostics(LsTimeline *timeline, const LsSyclFile *file,
                            const LsSyclReport *report) {
  LsArena *arena = timeline->arena;
  LS_EACH (site, file->sites) {
    LsDiag *diag = report->diagnostics[site->index];
    const LsSyclFile *fixed;
    LsFix fix;
    if (!diag)
      continue;
    if (timeline->diagnostics.len < MAX_FIXES && ls_sycl_find_fix(arena, file, site, &fix, &fixed))
      ls_list_push(arena, &diag->fixes, fix);
    ls_timeline_add_diag(timeline, diag, 0);
  }
  if (report->graph->nodes.len > 0)
    return;
  LsDiag *note =
      ls_diag_new(arena, "workspace/no-calls", (LsSpan){0},
                  "`%s` makes no pooling or LRN call through `engine_ext`", timeline->name);
  note->severity = LS_SEVERITY_NOTE;
  ls_timeline_add_diag(timeline, note, 0);
}

void ls_load_sycl(LsTimeline *timeline, const LsSource *source,
                  const LsLoadOptions *options G_GNUC_UNUSED) {
  timeline->source = source;
  const LsSyclFile *file = ls_sycl_read(timeline->arena, source);
  if (!file) {
    ls_timeline_add_diag(
        timeline,
        ls_diag_new(timeline->arena, "input/too-large", (LsSpan){0},
                    "`%s` expands past the limit of %d tokens, or of %d macros inside each other",
                    source->name, LS_SYCL_MAX_TOKENS, LS_SYCL_MAX_MACRO_DEPTH),
        -1);
    return;
  }
  LsSyclReport report = add_step(timeline, file, (LsStep){.title = "input"});
  add_diagnostics(timeline, file, &report);
  propose_steps(timeline, file, &report);
}
