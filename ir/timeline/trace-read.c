/* Reading traces in JSON, whose instructions are `[kind, inputs, attributes, outputs]`. */
#include "ir/text/objects.h"
#include "ir/timeline/refusal.h"
#include "ir/timeline/trace.h"

#include <math.h>
#include <string.h>

typedef struct {
  LsScheduleRun *run;
  LsArena *arena;
  GCancellable *cancellable;
  GHashTable *variables; /* LsArgs by name */
  LsSpan span;           /* of the instruction being read */
  LsDiag *fault;         /* the first thing wrong with the trace itself */
} Reader;

static G_GNUC_PRINTF(2, 3) LsArg fail(Reader *reader, const char *format, ...) {
  va_list args;
  va_start(args, format);
  if (!reader->fault)
    reader->fault = ls_diag_newv(reader->arena, "input/bad-trace", reader->span, format, args);
  va_end(args);
  return (LsArg){0};
}

static LsArg string_arg(Reader *reader, const char *text, gsize length) {
  return ls_arg_of_string(ls_strndup(reader->arena, text, length));
}

static LsArg read_string(Reader *reader, const char *text, gboolean is_input) {
  gsize length = strlen(text);
  if (!g_utf8_validate(text, -1, NULL))
    return fail(reader, "a string is not valid UTF-8");
  if (*text == '{' && strstr(text, "IndexMap")) {
    const LsIndexMap *map = ls_index_map_from_json(reader->arena, text);
    return map ? (LsArg){.kind = LS_ARG_INDEX_MAP, .index_map = map}
               : fail(reader, "this index map cannot be read");
  }
  if (!is_input)
    return string_arg(reader, text, length);
  if (length >= 2 && text[0] == '"' && text[length - 1] == '"')
    return string_arg(reader, text + 1, length - 2);
  const LsArg *variable = g_hash_table_lookup(reader->variables, text);
  if (variable || g_str_equal(text, "None"))
    return variable ? *variable : (LsArg){0};
  return fail(reader, "no earlier instruction defines `%s`", text);
}

static LsArg read_value(Reader *reader, const cJSON *json, gboolean is_input) {
  if (cJSON_IsString(json))
    return read_string(reader, json->valuestring, is_input);
  if (cJSON_IsBool(json))
    return (LsArg){.kind = LS_ARG_BOOL, .integer = cJSON_IsTrue(json)};
  if (cJSON_IsNumber(json) && json->valuedouble == floor(json->valuedouble) &&
      fabs(json->valuedouble) < 0x1p53)
    return ls_arg_of_int((gint64)json->valuedouble);
  if (cJSON_IsNumber(json))
    return (LsArg){.kind = LS_ARG_FLOAT, .real = json->valuedouble};
  if (!cJSON_IsArray(json) && !cJSON_IsObject(json))
    return (LsArg){0};
  LsArg arg = {.kind = cJSON_IsArray(json) ? LS_ARG_LIST : LS_ARG_DICT};
  for (const cJSON *item = json->child; item; item = item->next) {
    if (arg.kind == LS_ARG_DICT)
      ls_list_push(reader->arena, &arg.list, read_string(reader, item->string, FALSE));
    ls_list_push(reader->arena, &arg.list, read_value(reader, item, is_input));
  }
  return arg;
}

/* The item at @cursor, which moves on. NULL at the end. */
static const cJSON *take(const cJSON **cursor) {
  const cJSON *item = *cursor;
  *cursor = item ? item->next : NULL;
  return item;
}

static LsArg read_access(const cJSON *json) {
  return ls_arg_of_string(json && json->valueint ? "write" : "read");
}

static const cJSON *find_decision(const cJSON *decisions, int index) {
  const cJSON *decision;
  cJSON_ArrayForEach (decision, decisions)
    if (cJSON_IsNumber(decision->child) && decision->child->valueint == index)
      return decision->child->next;
  return NULL;
}

typedef struct {
  const cJSON *input, *attr, *decision;
} Cursors;

/* None for an argument that is left out, as the attributes of older releases are. */
static LsArg read_argument(Reader *reader, LsTraceSlot slot, Cursors *at) {
  LsArg list = {.kind = LS_ARG_LIST};
  switch (slot) {
  case LS_SLOT_INPUT:
    return read_value(reader, take(&at->input), TRUE);
  case LS_SLOT_ATTR:
    return read_value(reader, take(&at->attr), FALSE);
  case LS_SLOT_ACCESS:
    return read_access(take(&at->attr));
  case LS_SLOT_DECISION:
    return read_value(reader, at->decision, FALSE);
  case LS_SLOT_INPUTS:
    while (at->input)
      ls_list_push(reader->arena, &list.list, read_value(reader, take(&at->input), TRUE));
    break;
  case LS_SLOT_BUFFER:
    ls_list_push(reader->arena, &list.list, read_value(reader, take(&at->attr), FALSE));
    ls_list_insert(reader->arena, &list.list, 0, read_access(take(&at->attr)));
    break;
  }
  return list;
}

static void bind_outputs(Reader *reader, const cJSON *outputs, LsArg result) {
  LsArgs results =
      result.kind == LS_ARG_LIST ? result.list : (LsArgs){&result, result.kind != LS_ARG_NONE, 0};
  int n_outputs = cJSON_GetArraySize(outputs);
  if (n_outputs != results.len) {
    fail(reader, "the trace expects %d results here, but this program gives %d", n_outputs,
         results.len);
    ls_diag_note(reader->arena, reader->fault, "it may have been recorded on another program");
    return;
  }
  const cJSON *output = outputs->child;
  for (int i = 0; i < results.len; i++, output = output->next)
    if (cJSON_IsString(output))
      g_hash_table_insert(reader->variables, output->valuestring,
                          ls_arena_copy(reader->arena, &results.items[i], sizeof(LsArg)));
}

/* Returns whether the call was accepted. */
static gboolean apply(Reader *reader, const LsPrimitive *primitive, const cJSON *instruction,
                      const cJSON *decision) {
  const cJSON *inputs = instruction->child->next;
  Cursors at = {inputs->child, inputs->next->child, decision};
  LsArgs positional = {0};
  LsKeywords keywords = {0};
  for (int i = 0; i < ls_primitive_n_params(primitive); i++) {
    const LsParamSpec *param = &primitive->params[i];
    LsArg arg = read_argument(reader, ls_trace_slot(primitive, param), &at);
    if (param->variadic)
      positional = arg.list;
    else if (arg.kind != LS_ARG_NONE)
      ls_list_push(reader->arena, &keywords, (LsKeyword){param->name, arg});
  }
  if (reader->fault)
    return FALSE;
  LsScheduleRun *run = reader->run;
  LsOutcome outcome = ls_schedule_run_apply(run, primitive, positional, keywords, reader->span);
  if (!outcome.program) {
    ls_judge_refusal(reader->arena, run->program->module, &outcome, reader->cancellable);
    run->step = ls_schedule_run_fail(run, primitive, &outcome, reader->span);
    return FALSE;
  }
  bind_outputs(reader, inputs->next->next, outcome.result);
  return !reader->fault;
}

static const LsPrimitive *primitive_of(const cJSON *instruction) {
  if (!cJSON_IsArray(instruction) || cJSON_GetArraySize(instruction) != 4 ||
      !cJSON_IsString(instruction->child))
    return NULL;
  for (const cJSON *part = instruction->child->next; part; part = part->next)
    if (!cJSON_IsArray(part))
      return NULL;
  return ls_primitive_find_trace_kind(instruction->child->valuestring);
}

/* cJSON keeps no positions, so an instruction is found again by its kind. */
static void find_span(Reader *reader, const cJSON *instruction, LsSpan *rest) {
  if (!rest->source || !cJSON_IsString(instruction->child))
    return;
  g_autofree char *quoted = g_strdup_printf("\"%s\"", instruction->child->valuestring);
  const char *found =
      g_strstr_len(rest->source->text + rest->start, rest->end - rest->start, quoted);
  if (!found)
    return;
  guint32 start = found - rest->source->text;
  reader->span = (LsSpan){rest->source, start, start + strlen(quoted)};
  rest->start = reader->span.end;
}

gboolean ls_trace_apply_json(LsScheduleRun *run, const cJSON *trace, LsSpan span,
                             GCancellable *cancellable) {
  g_autoptr(GHashTable) variables = g_hash_table_new(g_str_hash, g_str_equal);
  Reader reader = {
      run, run->timeline->arena, cancellable, variables, {span.source, span.start, span.start},
      NULL};
  const cJSON *instructions =
      cJSON_IsArray(trace) && cJSON_IsArray(trace->child) ? trace->child : NULL;
  if (!instructions || cJSON_GetArraySize(instructions) > LS_MAX_TIMELINE_STEPS)
    fail(&reader, "a trace is `[instructions, decisions]`, with at most %d instructions",
         LS_MAX_TIMELINE_STEPS);
  gboolean runs = !reader.fault;
  int index = 0;
  for (const cJSON *instruction = runs ? instructions->child : NULL; instruction && !reader.fault;
       instruction = instruction->next) {
    const LsPrimitive *primitive = primitive_of(instruction);
    find_span(&reader, instruction, &span);
    runs &= !g_cancellable_is_cancelled(cancellable);
    if (runs && !primitive)
      fail(&reader, "instruction %d is not `[kind, inputs, attributes, outputs]` of a known kind",
           index);
    else if (runs)
      runs = apply(&reader, primitive, instruction,
                   primitive->role == LS_ROLE_SAMPLE ? find_decision(instructions->next, index)
                                                     : NULL);
    else if (primitive && primitive->role == LS_ROLE_TRANSFORM)
      ls_schedule_run_skip(run, primitive, primitive->name, reader.span);
    index++;
  }
  if (reader.fault)
    ls_timeline_add_diag(run->timeline, reader.fault, run->step->index);
  return runs && !reader.fault;
}
