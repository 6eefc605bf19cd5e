#include "ir/load/printed.h"

#include "ir/load/autofuse/autofuse.h"
#include "ir/text/legacy/legacy.h"

/* What could not be read at all is shown as text. */
static void add_only_step(LsTimeline *timeline, const LsSource *source, LsSnapshot snapshot,
                          LsDiags diags) {
  LsStep step = {.parent = -1, .title = "input", .snapshot = snapshot};
  if (!snapshot.module && !snapshot.graph)
    step.snapshot = (LsSnapshot){.kind = LS_SNAPSHOT_TEXT, .text = source->text};
  LS_EACH (diag, diags)
    if (diag->severity == LS_SEVERITY_ERROR)
      step.status = LS_STEP_FAILED;
  timeline->source = source;
  int index = ls_timeline_add_step(timeline, step)->index;
  LS_EACH (diag, diags)
    ls_timeline_add_diag(timeline, diag, index);
}

/* A script may well quote such IR in a string or a comment. */
gboolean ls_is_legacy_ir(const LsSource *source) {
  guint32 start;
  return !g_regex_match_simple("^[ \\t]*+(import tvm|from tvm|@\\w++\\.(prim_func|ir_module))",
                               source->text, G_REGEX_MULTILINE | G_REGEX_RAW, 0) &&
         ls_legacy_find(ls_source_whole(source), &start);
}

void ls_load_legacy_ir(LsTimeline *timeline, const LsSource *source,
                       const LsLoadOptions *options G_GNUC_UNUSED) {
  LsArena *arena = timeline->arena;
  LsSpan text = ls_source_whole(source);
  ls_legacy_find(text, &text.start);
  LsLegacyRead read = ls_legacy_read(arena, text);
  if (read.module && source->text[read.end + strspn(source->text + read.end, " \t\r\n")]) {
    LsDiag *warning = ls_diag_new(arena, "input/unsupported", (LsSpan){source, read.end, read.end},
                                  "the IR ends here, and the text after it was not read");
    warning->severity = LS_SEVERITY_WARNING;
    ls_list_push(arena, &read.diagnostics, warning);
  }
  add_only_step(timeline, source, (LsSnapshot){.kind = LS_SNAPSHOT_LOOPS, .module = read.module},
                read.diagnostics);
}

gboolean ls_is_cann_graph(const LsSource *source) {
  return ls_is_ascgraph(source) || ls_is_ge_graph(source);
}

void ls_load_cann_graph(LsTimeline *timeline, const LsSource *source,
                        const LsLoadOptions *options G_GNUC_UNUSED) {
  LsArena *arena = timeline->arena;
  LsDiags diags = {0};
  LsSnapshot snapshot = {.kind = LS_SNAPSHOT_GRAPH};
  snapshot.graph = ls_is_ascgraph(source) ? ls_read_ascgraph(arena, source, &diags)
                                          : ls_read_ge_graph(arena, source, &diags);
  if (snapshot.graph)
    snapshot.text = ls_op_graph_listing(arena, snapshot.graph);
  add_only_step(timeline, source, snapshot, diags);
}
