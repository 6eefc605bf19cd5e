/* Traces: the calls of a schedule, in the two forms that TVM prints and replays. */
#pragma once

#include "ir/timeline/schedule-run.h"

#include <cJSON.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* @trace is its last instruction, or NULL if it is empty. */
const char *ls_trace_python(LsArena *arena, const LsInstruction *trace, LsDialect dialect);

/* NULL if the trace holds an index map, which TVM writes as a graph of its own objects. */
const char *ls_trace_json(LsArena *arena, const LsInstruction *trace, LsDialect dialect);

/* Applies `[instructions, decisions]`, which was read from the text at @span. A refusal, or a
 * fault of the trace, goes into the timeline, and the rest is skipped. Returns whether all ran. */
gboolean ls_trace_apply_json(LsScheduleRun *run, const cJSON *trace, LsSpan span,
                             GCancellable *cancellable);

/* How TVM lays out the arguments of an instruction in JSON. */
typedef enum {
  LS_SLOT_INPUT,
  LS_SLOT_INPUTS, /* a list, spread over the rest of the inputs */
  LS_SLOT_ATTR,
  LS_SLOT_ACCESS, /* "read" or "write", as an attribute of 0 or 1 */
  LS_SLOT_BUFFER, /* ("write", 0), as two attributes: the index and the access */
  LS_SLOT_DECISION,
} LsTraceSlot;

LsTraceSlot ls_trace_slot(const LsPrimitive *primitive, const LsParamSpec *param);
