/* A MetaSchedule database: one file of workloads and one of records, with a JSON value to a line.
 * Each workload is a step, and under it its records, fastest first, each with its calls. */
#include "ir/load/decode.h"
#include "ir/load/dump/entry.h"
#include "ir/text/objects.h"
#include "ir/timeline/trace.h"

#include <stdlib.h>
#include <string.h>

/* What the tuner writes for a run that failed. */
#define FAILED_SECONDS 1e9

/* Room is left for the longest trace to be replayed whole. */
enum {
  MAX_STEPS = LS_MAX_TIMELINE_STEPS - 2000
};

typedef struct {
  LsSpan line;
  int workload;
  double seconds; /* the mean; FAILED_SECONDS if it failed or was never run */
} Record;
typedef LS_LIST(Record) Records;

static cJSON *parse_line(LsSpan line) {
  return cJSON_ParseWithLength(line.source->text + line.start, line.end - line.start);
}

static void report(LsTimeline *timeline, LsDiag *diag) {
  LsStep step = {
      .parent = -1, .title = "unreadable line", .span = diag->span, .status = LS_STEP_FAILED};
  ls_timeline_add_diag(timeline, diag, ls_timeline_add_step(timeline, step)->index);
}

static int compare_records(const void *first, const void *second) {
  const Record *a = first;
  const Record *b = second;
  if (a->seconds != b->seconds)
    return a->seconds < b->seconds ? -1 : 1;
  return a->line.start < b->line.start ? -1 : 1;
}

/* Each is `[workload, [trace, seconds, target, arguments]]`. */
static Records read_records(LsTimeline *timeline, const LsSource *source, int n_workloads) {
  Records records = {0};
  for (int number = 1; source && number <= source->n_lines; number++) {
    LsSpan line = ls_source_line(source, number);
    g_autoptr(cJSON) json = parse_line(line);
    const cJSON *workload = cJSON_GetArrayItem(json, 0);
    if (!cJSON_IsNumber(workload) || workload->valueint < 0 || workload->valueint >= n_workloads) {
      if (line.end > line.start)
        report(timeline, ls_diag_new(timeline->arena, "input/truncated", line,
                                     "this is not a whole record of one of the workloads"));
      continue;
    }
    const cJSON *runs = cJSON_GetArrayItem(cJSON_GetArrayItem(json, 1), 1);
    double total = 0;
    const cJSON *run;
    cJSON_ArrayForEach (run, runs)
      total += cJSON_IsNumber(run) ? run->valuedouble : FAILED_SECONDS;
    double mean = runs && runs->child ? total / cJSON_GetArraySize(runs) : FAILED_SECONDS;
    ls_list_push(timeline->arena, &records,
                 (Record){line, workload->valueint, mean < FAILED_SECONDS ? mean : FAILED_SECONDS});
  }
  if (records.len > 1)
    qsort(records.items, records.len, sizeof(Record), compare_records);
  return records;
}

/* `[hash, base64]`, whose bytes are a length of eight bytes and then the module. */
static const LsModule *read_workload(LsTimeline *timeline, LsSpan line) {
  enum {
    LENGTH_BYTES = 8
  };
  g_autoptr(cJSON) json = parse_line(line);
  const char *encoded = cJSON_GetStringValue(cJSON_GetArrayItem(json, 1));
  gsize length = 0;
  g_autofree guchar *bytes = encoded ? g_base64_decode(encoded, &length) : NULL;
  const char *obstacle = "it is not whole";
  const LsModule *module = NULL;
  if (length > LENGTH_BYTES) {
    g_autofree char *text = g_strndup((char *)bytes + LENGTH_BYTES, length - LENGTH_BYTES);
    module = ls_module_from_json(timeline->arena, text, &obstacle);
  }
  if (!module)
    report(timeline, ls_diag_new(timeline->arena, "input/unsupported", line,
                                 "this workload cannot be read: %s", obstacle));
  return module;
}

static const char *record_title(LsArena *arena, Record record) {
  int number = ls_span_position(record.line).line;
  if (record.seconds >= FAILED_SECONDS)
    return ls_format(arena, "record %d, not measured", number);
  char time[G_ASCII_DTOSTR_BUF_SIZE];
  return ls_format(arena, "record %d, %s µs", number,
                   g_ascii_formatd(time, sizeof time, "%.4g", record.seconds * 1e6));
}

static void replay(LsScheduleRun run, Record record, GCancellable *cancellable) {
  LsStep start = {.parent = run.step->index, .span = record.line, .snapshot = run.step->snapshot};
  start.title = record_title(run.timeline->arena, record);
  start.program = run.program;
  run.step = ls_timeline_add_step(run.timeline, start);
  g_autoptr(cJSON) json = parse_line(record.line);
  ls_trace_apply_json(&run, cJSON_GetArrayItem(cJSON_GetArrayItem(json, 1), 0), record.line,
                      cancellable);
}

static const LsSource *read_file(LsTimeline *timeline, const LsDumpFolder *folder,
                                 const char *name) {
  const char *path = ls_format(timeline->arena, "%s/%s", folder->path, name);
  return g_file_test(path, G_FILE_TEST_IS_REGULAR)
             ? ls_read_source(timeline->arena, path, NULL, NULL)
             : NULL;
}

gboolean ls_dump_add_database(LsTimeline *timeline, const LsDumpFolder *folder,
                              GCancellable *cancellable) {
  const LsSource *workloads = read_file(timeline, folder, "database_workload.json");
  if (!workloads)
    return FALSE;
  Records records = read_records(
      timeline, read_file(timeline, folder, "database_tuning_record.json"), workloads->n_lines);
  int n_left_out = 0;
  for (int number = 1; number <= workloads->n_lines; number++) {
    LsSpan line = ls_source_line(workloads, number);
    const LsModule *module = line.end > line.start ? read_workload(timeline, line) : NULL;
    if (!module)
      continue;
    timeline->dialect = MAX(timeline->dialect, module->dialect);
    LsScheduleRun run = ls_schedule_run_start(timeline, module, 0, line);
    run.step->title = ls_format(timeline->arena, "workload %d", number);
    /* Each workload gets an equal share of the steps that are left. */
    int end =
        timeline->steps.len + (MAX_STEPS - timeline->steps.len) / (workloads->n_lines - number + 1);
    LS_EACH (record, records) {
      if (record.workload == number - 1 && timeline->steps.len < end &&
          !g_cancellable_is_cancelled(cancellable))
        replay(run, record, cancellable);
      else
        n_left_out += record.workload == number - 1;
    }
  }
  if (n_left_out > 0) {
    LsDiag *warning = ls_diag_new(timeline->arena, "input/too-large", (LsSpan){0},
                                  "the %d slowest records are left out, to stay within %d steps",
                                  n_left_out, LS_MAX_TIMELINE_STEPS);
    warning->severity = LS_SEVERITY_WARNING;
    ls_timeline_add_diag(timeline, warning, -1);
  }
  return TRUE;
}
