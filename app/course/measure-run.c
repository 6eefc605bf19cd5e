#include "app/course/measure-run.h"

#include "ir/core/walk.h"
#include "ir/exec/run.h"
#include "ir/text/amounts.h"
#include "ir/verify/samples.h"

enum {
  MAX_WORK = 20000000,
  MAX_BYTES = 1 << 26,
  MAX_RECORDED = 20000,
};

typedef struct Watch Watch;
struct Watch {
  LsObserver base;
  /* What one execution of a site may add to the total. It is asked once for each site. */
  int (*weigh)(const Watch *self, const LsAccessSite *site);
  /* Whether this execution does add it. NULL for always. */
  gboolean (*counts)(Watch *self, LsElementAccess access);
  const char *pattern;
  LsToyCache cache;

  LsArena *arena;
  const LsArguments *arguments;
  LS_LIST(int) weights;            /* of each site, or -1 */
  LS_LIST(LsBufferElement) recent; /* of each buffer */
  LsElementAccesses recorded;
  gint64 total;
};

static gint64 extent_of(Watch *self, const LsExpr *e) {
  gint64 extent = e->value;
  if (e->kind != LS_EXPR_INT && !ls_arguments_evaluate(self->arena, self->arguments, e, &extent))
    return 1;
  return extent;
}

static LsElementAccess access_of(Watch *self, const LsEvent *event) {
  const LsBuffer *buffer = event->site->buffer;
  LsBufferElement element = {buffer};
  for (int axis = 0; axis < buffer->shape.len; axis++)
    element.offset =
        element.offset * extent_of(self, buffer->shape.items[axis]) + ls_event_index(event, axis);
  return (LsElementAccess){element, event->site->is_write};
}

static void watch_access(LsObserver *observer, const LsEvent *event) {
  Watch *self = (Watch *)observer;
  int site = event->site->index;
  while (self->weights.len <= site)
    ls_list_push(self->arena, &self->weights, -1);
  int *weight = &self->weights.items[site];
  if (*weight < 0)
    *weight = self->weigh(self, event->site);
  if (*weight > 0 && (!self->counts || self->counts(self, access_of(self, event))))
    self->total += *weight;
}

/* Returns NULL, or why the program cannot be run. */
static const char *run(const LsSpecimen *specimen, Watch *watch) {
  LsArena *arena = specimen->arena;
  const LsPlain *plain = ls_plain_new(arena, specimen->func);
  const char *obstacle = plain->trouble ? plain->trouble->message : NULL;
  LsSample sample = {.sizes = ls_sample_sizes(arena, specimen->func, (LsSizes){0})};
  LsArguments *arguments = obstacle ? NULL : ls_sample_bind(arena, plain->func, sample, &obstacle);
  if (arguments) {
    ls_sample_fill(arena, plain, sample, arguments);
    watch->base.access = watch_access;
    watch->arena = arena;
    watch->arguments = arguments;
    LsRunOptions options = {MAX_WORK, MAX_BYTES, .observer = &watch->base,
                            .cancellable = specimen->cancellable};
    const LsTrouble *trouble = ls_run(arena, plain, arguments, options);
    obstacle = trouble ? trouble->message : NULL;
  }
  return obstacle ? ls_format(arena, "the program cannot be run: %s", obstacle) : NULL;
}

static LsReading measure(const LsSpecimen *specimen, Watch watch, const char *noun,
                         const char *rest) {
  const char *obstacle = run(specimen, &watch);
  if (obstacle)
    return (LsReading){.account = obstacle};
  return ls_reading(specimen, watch.total, "%s%s", ls_counted(specimen->arena, watch.total, noun),
                    rest);
}

static int weigh_access(const Watch *self, const LsAccessSite *site) {
  return ls_buffer_matches(site->buffer, self->pattern);
}

static int weigh_read(const Watch *self, const LsAccessSite *site) {
  return !site->is_write && weigh_access(self, site);
}

static int weigh_write(const Watch *self, const LsAccessSite *site) {
  return site->is_write && weigh_access(self, site);
}

static const char *of_buffers(const LsSpecimen *specimen, const char *word, const char *pattern) {
  return ls_format(specimen->arena, " %s %s", word, ls_describe_buffers(specimen->arena, pattern));
}

LsReading ls_measure_reads(const LsSpecimen *specimen, LsStrings args) {
  return measure(specimen, (Watch){.weigh = weigh_read, .pattern = args.items[0]}, "read",
                 of_buffers(specimen, "of", args.items[0]));
}

LsReading ls_measure_writes(const LsSpecimen *specimen, LsStrings args) {
  return measure(specimen, (Watch){.weigh = weigh_write, .pattern = args.items[0]}, "write",
                 of_buffers(specimen, "to", args.items[0]));
}

typedef struct {
  const char *pattern;
  int count;
} CallCount;

static gboolean count_call(const LsExpr *e, void *data) {
  CallCount *calls = data;
  calls->count += e->kind == LS_EXPR_CALL && g_pattern_match_simple(calls->pattern, e->name);
  return TRUE;
}

static int weigh_calls(const Watch *self, const LsAccessSite *site) {
  CallCount calls = {self->pattern};
  if (site->is_write)
    ls_stmt_walk_own_exprs(site->stmt, count_call, &calls);
  return calls.count;
}

LsReading ls_measure_evaluations(const LsSpecimen *specimen, LsStrings args) {
  return measure(specimen, (Watch){.weigh = weigh_calls, .pattern = args.items[0]}, "evaluation",
                 ls_format(specimen->arena, " of `%s`", args.items[0]));
}

static gboolean is_jump(Watch *self, LsElementAccess access) {
  LsBufferElement element = access.element;
  for (int i = 0; i < self->recent.len; i++) {
    LsBufferElement *last = &self->recent.items[i];
    if (last->buffer != element.buffer)
      continue;
    gint64 distance = element.offset - last->offset;
    *last = element;
    return ABS(distance) > 1;
  }
  ls_list_push(self->arena, &self->recent, element);
  return FALSE;
}

LsReading ls_measure_jumps(const LsSpecimen *specimen, LsStrings args) {
  return measure(specimen,
                 (Watch){.weigh = weigh_access, .counts = is_jump, .pattern = args.items[0]},
                 "jump", of_buffers(specimen, "in", args.items[0]));
}

static gboolean is_miss(Watch *self, LsElementAccess access) {
  return ls_toy_cache_fetch(self->arena, &self->cache, access.element);
}

LsReading ls_measure_misses(const LsSpecimen *specimen, LsStrings args) {
  LsToyCache cache = {g_ascii_strtoll(args.items[0], NULL, 10),
                      g_ascii_strtoll(args.items[1], NULL, 10)};
  Watch watch = {.weigh = weigh_access, .counts = is_miss, .pattern = "*", .cache = cache};
  const char *obstacle = run(specimen, &watch);
  if (obstacle)
    return (LsReading){.account = obstacle};
  return ls_reading(specimen, watch.total, "%s", ls_misses_text(specimen->arena, watch.total));
}

static gboolean record(Watch *self, LsElementAccess access) {
  if (self->recorded.len < MAX_RECORDED)
    ls_list_push(self->arena, &self->recorded, access);
  return TRUE;
}

const char *ls_record_accesses(const LsSpecimen *specimen, LsElementAccesses *accesses) {
  Watch watch = {.weigh = weigh_access, .counts = record, .pattern = "*"};
  const char *obstacle = run(specimen, &watch);
  *accesses = watch.recorded;
  return !obstacle && watch.total > MAX_RECORDED ? "the program makes too many accesses to show"
                                                 : obstacle;
}
