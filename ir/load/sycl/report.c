#include "ir/load/sycl/report.h"

typedef struct {
  LsArena *arena;
  const LsSyclFile *file;
  LsOpGraph *graph;
  int *nodes; /* for each site: its position in the graph, plus 1 */
  LS_LIST(const LsCppFunction *) groups;
} Reporter;

static gboolean is_called_once(const LsSyclFile *file, const LsSyclSite *site, int level) {
  LS_EACH (other, file->sites)
    for (int i = 0; other != site && i < other->chain.len; i++)
      if (other->chain.items[i].name == site->chain.items[level].name &&
          ls_list_last(other->chain).name == ls_list_last(site->chain).name)
        return FALSE;
  return TRUE;
}

/* The call that tells @site from the others: the operator itself, unless that is in a helper which
 * serves several calls, or in a local lambda that merely forwards to it. */
static LsSpan site_span(const LsSyclFile *file, const LsSyclSite *site) {
  int outermost = site->finding.meant ? ls_sycl_common_calls(site, site->finding.meant) : 0;
  int level = site->chain.len - 1;
  while (level > outermost && site->chain.items[level - 1].close >= 0 &&
         (site->chain.items[level - 1].callee->captures >= 0 || !is_called_once(file, site, level)))
    level--;
  return ls_cpp_place(file->outline.tokens, site->chain.items[level].name);
}

int ls_sycl_line(const LsSyclFile *file, const LsSyclSite *site) {
  return ls_span_position(site_span(file, site)).line;
}

static const char *callee_name(const LsSyclFile *file, const LsSyclSite *site) {
  return ls_cpp_at(file->outline.tokens, ls_list_last(site->chain).name)->text;
}

static int group_of(Reporter *self, const LsCppFunction *root) {
  if (!ls_list_has(self->groups, root)) {
    ls_list_push(self->arena, &self->groups, root);
    LsSpan span = ls_cpp_place(self->file->outline.tokens, root->params - 1);
    ls_op_graph_add_group(self->graph, (LsOpGroup){.name = root->name, .span = span});
  }
  return ls_list_find(self->groups, root) + 1;
}

static const char *node_name(const Reporter *self, const LsSyclSite *site) {
  const char *kind = site->kind == LS_HOST_FORWARD    ? "forward"
                     : site->kind == LS_HOST_BACKWARD ? "backward"
                                                      : "unseen";
  int number = 0;
  for (int i = 0; i <= site->index; i++)
    number += self->file->sites.items[i]->kind == site->kind;
  return ls_format(self->arena, "%s %d", kind, number);
}

static int node_of(Reporter *self, const LsSyclSite *site) {
  if (self->nodes[site->index])
    return self->nodes[site->index] - 1;
  LsArena *arena = self->arena;
  LsOpNode node = {.role = site->kind == LS_HOST_UNSEEN ? LS_OP_OPAQUE : LS_OP_COMPUTE,
                   .name = node_name(self, site),
                   .type = callee_name(self->file, site),
                   .group = group_of(self, site->root),
                   .span = site_span(self->file, site)};
  ls_list_push(arena, &node.attrs,
               (LsOpAttr){"line", ls_format(arena, "%d", ls_span_position(node.span).line)});
  if (site->source)
    ls_list_push(arena, &node.attrs, (LsOpAttr){"source", site->source});
  if (site->workspace)
    ls_list_push(arena, &node.attrs, (LsOpAttr){"workspace", site->workspace});
  self->nodes[site->index] = ls_op_graph_add_node(self->graph, node) + 1;
  return self->nodes[site->index] - 1;
}

static void add_edge(Reporter *self, const LsSyclSite *from, const LsSyclSite *to, LsOpEdge edge) {
  edge.from = node_of(self, from);
  edge.to = node_of(self, to);
  ls_op_graph_add_edge(self->graph, edge);
}

static void add_edges(Reporter *self, const LsSyclSite *site) {
  LsSyclFinding finding = site->finding;
  gboolean is_wrong = ls_workspace_is_hazard(finding.state);
  gboolean is_early = finding.state == LS_WORKSPACE_UNORDERED;
  if (finding.got) {
    const char *label = site->workspace ? ls_format(self->arena, "in %s", site->workspace)
                                        : ls_format(self->arena, "by %s", site->source);
    const char *fault = is_early ? "may not be written yet" : is_wrong ? "wrong workspace" : NULL;
    add_edge(self, finding.got, site,
             (LsOpEdge){.kind = LS_OP_EDGE_WORKSPACE, .label = label, .fault = fault});
  }
  if (finding.meant && finding.meant != finding.got && finding.state != LS_WORKSPACE_SAFE)
    add_edge(self, finding.meant, site,
             (LsOpEdge){.kind = LS_OP_EDGE_INTENDED,
                        .fault = is_wrong && !finding.got ? "never arrives" : NULL});
  if (finding.culprit)
    add_edge(self, finding.culprit, site, (LsOpEdge){.kind = LS_OP_EDGE_CONTROL});
}

/* "`lrn_forward` on line 8" */
static const char *mention(const Reporter *self, const LsSyclSite *site) {
  const char *name = callee_name(self->file, site);
  int line = ls_sycl_line(self->file, site);
  return g_str_equal(name, "...") ? ls_format(self->arena, "the gap on line %d", line)
                                  : ls_format(self->arena, "`%s` on line %d", name, line);
}

static const char *key_of(const LsSyclSite *site) {
  return site->workspace ? site->workspace : site->source;
}

static const char *why_undecidable(const Reporter *self, const LsSyclSite *site) {
  LsArena *arena = self->arena;
  LsSyclFinding finding = site->finding;
  switch (finding.state) {
  case LS_WORKSPACE_UNSEEN:
    return ls_format(arena, "%s may %s `%s`", mention(self, finding.culprit),
                     site->workspace ? "change" : "run another forward on", key_of(site));
  case LS_WORKSPACE_MAY_ALIAS:
    return ls_format(arena, "%s replaces it if `%s` and `%s` are one address",
                     mention(self, finding.culprit), key_of(finding.culprit), key_of(site));
  case LS_WORKSPACE_MAY_DIFFER:
    return ls_format(arena, "%s saves it under `%s`, which may not be `%s`",
                     mention(self, finding.meant), key_of(finding.meant), key_of(site));
  case LS_WORKSPACE_MAY_RACE:
    return ls_format(arena, "nothing in sight makes it wait for %s",
                     mention(self, finding.culprit ? finding.culprit : finding.got));
  default:
    return ls_format(arena, "`%s` runs no forward for it, and what runs earlier is not in the file",
                     site->root->name);
  }
}

static const char *what_goes_wrong(const Reporter *self, const LsSyclSite *site) {
  LsArena *arena = self->arena;
  LsSyclFinding finding = site->finding;
  const char *meant = finding.meant ? mention(self, finding.meant) : "its own forward";
  if (finding.state == LS_WORKSPACE_OVERWRITTEN && finding.got == finding.meant)
    return ls_format(arena, "gets the workspace that a later run of %s saved", meant);
  switch (finding.state) {
  case LS_WORKSPACE_OVERWRITTEN:
    return ls_format(arena, "gets the workspace of %s, not that of %s", mention(self, finding.got),
                     meant);
  case LS_WORKSPACE_OTHER_KEY:
    return ls_format(arena, "looks for its workspace under `%s`, but %s saved it under `%s`",
                     key_of(site), meant, key_of(finding.meant));
  case LS_WORKSPACE_OTHER_THREAD:
    return ls_format(
        arena, "runs on another thread than %s, and each thread has its own workspaces", meant);
  case LS_WORKSPACE_MIXED:
    return site->workspace
               ? ls_format(arena, "reads `%s`, which %s is not given", key_of(site), meant)
               : ls_format(arena, "is not given `%s`, in which %s saved its workspace",
                           key_of(finding.meant), meant);
  case LS_WORKSPACE_SKIPPED:
    return ls_format(arena, "needs a workspace, but %s saves none, as its alpha is 0", meant);
  case LS_WORKSPACE_UNORDERED:
    return ls_format(arena, "may start before %s has written its workspace",
                     mention(self, finding.got));
  default:
    return "needs a workspace, but no forward has saved one";
  }
}

static const char *consequence(const LsSyclFinding *finding) {
  if (finding->state == LS_WORKSPACE_UNORDERED)
    return "the two are on different queues, or on one that is out of order, and nothing waits in "
           "between; an explicit workspace does not cure this";
  if (finding->got)
    return "the gradients are wrong without any error, or the sizes do not match";
  return "the call throws `dnnl::error`, or takes what an earlier forward left at that address";
}

static LsDiag *diagnose(Reporter *self, const LsSyclSite *site) {
  LsArena *arena = self->arena;
  const char *name = callee_name(self->file, site);
  LsSpan span = site_span(self->file, site);
  gboolean is_hazard = ls_workspace_is_hazard(site->finding.state);
  LsDiag *diag;
  if (ls_sycl_verdict(site) == LS_SYCL_HAZARD) {
    diag =
        ls_diag_new(arena, "workspace/hazard", span, "`%s` %s", name, what_goes_wrong(self, site));
    ls_diag_note(arena, diag, "%s", consequence(&site->finding));
  } else {
    const char *why = site->doubt ? ls_format(arena, "Loopscope cannot follow %s", site->doubt)
                      : is_hazard
                          ? ls_format(arena, "on some branches it %s", what_goes_wrong(self, site))
                          : why_undecidable(self, site);
    diag = ls_diag_new(arena, "workspace/undecidable", span,
                       "`%s` may not get the workspace of its forward: %s", name, why);
    diag->severity = LS_SEVERITY_WARNING;
  }
  ls_diag_label(arena, diag, self->graph->nodes.items[node_of(self, site)].id, "%s",
                site->source ? ls_format(arena, "it looks its workspace up by `%s`", key_of(site))
                             : "this call was not reached");
  return diag;
}

LsSyclReport ls_sycl_report(LsArena *arena, const LsSyclFile *file) {
  Reporter self = {.arena = arena,
                   .file = file,
                   .graph = ls_op_graph_new(arena, file->source->name),
                   .nodes = ls_new_array(arena, int, file->sites.len + 1)};
  LsSyclReport report = {self.graph, ls_new_array(arena, LsDiag *, file->sites.len + 1)};
  LS_EACH (site, file->sites) {
    if (site->kind == LS_HOST_UNSEEN)
      continue;
    node_of(&self, site);
    if (site->kind == LS_HOST_BACKWARD)
      add_edges(&self, site);
    if (ls_sycl_verdict(site) != LS_SYCL_SAFE)
      report.diagnostics[site->index] = diagnose(&self, site);
  }
  return report;
}
