#include "render/graph/stages.h"

#include "ir/te/explain.h"

#include <string.h>

/* Lines are cut at 56 characters, so a list goes on in a new one before that. */
#define LINE_LENGTH 48

static void add_list(LsArena *arena, LsStrings *details, const char *heading, LsStrings items) {
  const char *line = NULL;
  LS_EACH (item, items) {
    if (line && strlen(line) + strlen(item) > LINE_LENGTH) {
      ls_list_push(arena, details, ls_format(arena, "%s,", line));
      line = item;
    } else {
      line = ls_format(arena, line ? "%s, %s" : "%s %s", line ? line : heading, item);
    }
  }
  if (line)
    ls_list_push(arena, details, line);
}

static void add_size_reasons(const LsTePlan *plan, const LsPlacement *placement,
                             LsStrings *details) {
  LsArena *arena = plan->arena;
  LsSizeReasons reasons = ls_te_explain_size(plan, placement);
  if (reasons.len > 0)
    ls_list_push(arena, details, "why this size?");
  LS_EACH (reason, reasons) {
    ls_list_push(arena, details, reason.read);
    add_list(arena, details, "needs", reason.needs);
  }
}

static LsPictureNode stage_node(const LsTePlan *plan, const LsPlacement *placement) {
  LsArena *arena = plan->arena;
  const LsStage *stage = placement->stage;
  LsPictureNode node = {.id = stage->id, .shape = LS_SHAPE_OPERATION, .title = stage->origin->name};
  ls_list_push(arena, &node.details, ls_te_explain_buffer(plan, placement));
  if (ls_te_is_placeholder(stage->op)) {
    node.id = stage->origin->outputs.items[0]->id;
    node.shape = LS_SHAPE_PORT;
    node.aside = "input";
    return node;
  }
  node.aside = ls_format(arena, "%s%s", stage->is_output ? "output, " : "",
                         ls_te_explain_attach(plan, placement));
  add_list(arena, &node.details, "loops:", ls_te_explain_loops(plan, placement));
  ls_list_extend(arena, &node.details, ls_te_explain_axes(plan, placement));
  add_size_reasons(plan, placement, &node.details);
  return node;
}

static gboolean labels(const LsDiag *diag, LsId node) {
  LS_EACH (label, diag->labels)
    if (label.node == node)
      return TRUE;
  return FALSE;
}

static gboolean is_about_attaching(const LsDiag *diag) {
  return ls_diag_is(diag, "attach/output-not-root") || ls_diag_is(diag, "attach/not-a-consumer") ||
         ls_diag_is(diag, "attach/stale-axis") || ls_diag_is(diag, "attach/cycle");
}

/* Why @stage's attach edge is wrong or, without @of_edge, why the stage itself is; or NULL. */
static const char *find_fault(LsStageFaults faults, const LsStage *stage, gboolean of_edge) {
  LS_EACH (fault, faults) {
    gboolean on_edge = stage->attach_type == LS_ATTACH_SCOPE && is_about_attaching(fault.diag);
    gboolean in_cycle = ls_diag_is(fault.diag, "attach/cycle") && labels(fault.diag, stage->id);
    if (on_edge == of_edge && (fault.stage == stage->origin || in_cycle))
      return fault.diag->message;
  }
  return NULL;
}

static void add_flow_edges(LsPicture *picture, const LsTeSchedule *schedule, int reader) {
  LsBuffers inputs = ls_te_inputs(picture->arena, schedule->stages.items[reader]->op->bodies);
  for (int producer = 0; producer < reader; producer++) {
    gboolean is_read = FALSE;
    LS_EACH (tensor, schedule->stages.items[producer]->origin->outputs)
      is_read = is_read || ls_list_has(inputs, tensor);
    if (is_read)
      ls_picture_add_edge(picture,
                          (LsPictureEdge){.from = producer, .to = reader, .kind = LS_EDGE_FLOW});
  }
}

static void add_attach_edge(LsPicture *picture, const LsTePlan *plan, int guest,
                            LsStageFaults faults) {
  const LsPlacement *placement = plan->placements.items[guest];
  const LsStage *stage = placement->stage;
  if (stage->attach_type != LS_ATTACH_SCOPE)
    return;
  const LsTeAxis *axis = placement->attach.axis ? placement->attach.axis : stage->attach_axis;
  ls_picture_add_edge(
      picture, (LsPictureEdge){.from = ls_list_find(plan->placements,
                                                    ls_te_placement(plan, stage->attach_stage)),
                               .to = guest,
                               .kind = LS_EDGE_ATTACH,
                               .label = ls_format(plan->arena, "at %s", axis->var->name),
                               .fault = find_fault(faults, stage, TRUE)});
}

LsPicture *ls_picture_of_stages(LsArena *arena, const LsTeSchedule *schedule,
                                gboolean show_faults) {
  const LsTePlan *plan = ls_te_plan(arena, schedule);
  LsStageFaults faults = show_faults ? plan->faults : (LsStageFaults){0};
  LsPicture *picture = ls_picture_new(arena, "Stages");
  /* Where stages do not nest, those that the faulty calls left alone keep their last
   * known sizes. */
  const LsTePlan *sized = plan;
  while (!sized->has_bounds && sized->schedule->previous)
    sized = ls_te_plan(arena, sized->schedule->previous);
  LS_EACH (placement, plan->placements) {
    const LsPlacement *known = ls_te_placement(sized, placement->stage->origin);
    LsPictureNode node = known && known->stage == placement->stage ? stage_node(sized, known)
                                                                   : stage_node(plan, placement);
    node.fault = find_fault(faults, placement->stage, FALSE);
    ls_picture_add_node(picture, node);
  }
  for (int i = 0; i < plan->placements.len; i++) {
    add_flow_edges(picture, schedule, i);
    add_attach_edge(picture, plan, i, faults);
  }
  return picture;
}
