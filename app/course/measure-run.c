#include "app/course/measure-run.h"

#include "ir/core/walk.h"
#include "ir/exec/run.h"
#include "ir/verify/samples.h"

#include <string.h>

enum {
  MAX_WORK = 20000000,
  MAX_BYTES = 1 << 26,
};

/* An element, or a line of the cache. */
typedef struct {
  const LsBuffer *buffer;
  gint64 offset;
} Address;

typedef struct Watch Watch;
struct Watch {
  LsObserver base;
  /* What one execution of a site may add to the total. It is asked once for each site. */
  int (*weigh)(const Watch *self, const LsAccessSite *site);
  /* Whether this execution does add it. NULL for always. */
  gboolean (*counts)(Watch *self, Address address);
  const char *pattern;
  gint64 n_lines, line_width;

  LsArena *arena;
  const LsArguments *arguments;
  LS_LIST(int) weights;    /* of each site, or -1 */
  LS_LIST(Address) recent; /* the latest first */
  gint64 total;
};

static gint64 extent_of(Watch *self, const LsExpr *e) {
  gint64 extent = e->value;
  if (e->kind != LS_EXPR_INT && !ls_arguments_evaluate(self->arena, self->arguments, e, &extent))
    return 1;
  return extent;
}

/* Buffers lie row by row. A thread's own copy of one has further axes in front. */
static Address address_of(Watch *self, const LsEvent *event) {
  const LsBuffer *buffer = event->site->buffer;
  Address address = {buffer};
  for (int axis = 0; axis < buffer->shape.len; axis++)
    address.offset =
        address.offset * extent_of(self, buffer->shape.items[axis]) + ls_event_index(event, axis);
  return address;
}

static void watch_access(LsObserver *observer, const LsEvent *event) {
  Watch *self = (Watch *)observer;
  int site = event->site->index;
  while (self->weights.len <= site)
    ls_list_push(self->arena, &self->weights, -1);
  int *weight = &self->weights.items[site];
  if (*weight < 0)
    *weight = self->weigh(self, event->site);
  if (*weight > 0 && (!self->counts || self->counts(self, address_of(self, event))))
    self->total += *weight;
}

/* @noun is in the singular, and @ending makes its plural. */
static LsReading run(const LsSpecimen *specimen, Watch watch, const char *noun, const char *ending,
                     const char *rest) {
  LsArena *arena = specimen->arena;
  const LsPlain *plain = ls_plain_new(arena, specimen->func);
  const char *obstacle = plain->trouble ? plain->trouble->message : NULL;
  LsSample sample = {.sizes = ls_sample_sizes(arena, specimen->func, (LsSizes){0})};
  LsArguments *arguments = obstacle ? NULL : ls_sample_bind(arena, plain->func, sample, &obstacle);
  if (arguments) {
    ls_sample_fill(arena, plain, sample, arguments);
    watch.base.access = watch_access;
    watch.arena = arena;
    watch.arguments = arguments;
    LsRunOptions options = {MAX_WORK, MAX_BYTES, .observer = &watch.base,
                            .cancellable = specimen->cancellable};
    const LsTrouble *trouble = ls_run(arena, plain, arguments, options);
    obstacle = trouble ? trouble->message : NULL;
  }
  if (obstacle)
    return (LsReading){.account = ls_format(arena, "the program cannot be run: %s", obstacle)};
  return ls_reading(specimen, watch.total, "%" G_GINT64_FORMAT " %s%s%s", watch.total, noun,
                    ls_plural(watch.total, ending), rest);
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
  return run(specimen, (Watch){.weigh = weigh_read, .pattern = args.items[0]}, "read", "s",
             of_buffers(specimen, "of", args.items[0]));
}

LsReading ls_measure_writes(const LsSpecimen *specimen, LsStrings args) {
  return run(specimen, (Watch){.weigh = weigh_write, .pattern = args.items[0]}, "write", "s",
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
  return run(specimen, (Watch){.weigh = weigh_calls, .pattern = args.items[0]}, "evaluation", "s",
             ls_format(specimen->arena, " of `%s`", args.items[0]));
}

static gboolean is_jump(Watch *self, Address address) {
  for (int i = 0; i < self->recent.len; i++) {
    Address *last = &self->recent.items[i];
    if (last->buffer != address.buffer)
      continue;
    gint64 distance = address.offset - last->offset;
    *last = address;
    return ABS(distance) > 1;
  }
  ls_list_push(self->arena, &self->recent, address);
  return FALSE;
}

LsReading ls_measure_jumps(const LsSpecimen *specimen, LsStrings args) {
  return run(specimen, (Watch){.weigh = weigh_access, .counts = is_jump, .pattern = args.items[0]},
             "jump", "s", of_buffers(specimen, "in", args.items[0]));
}

/* The line that has gone unused for longest makes room for a new one. */
static gboolean is_miss(Watch *self, Address address) {
  Address line = {address.buffer, address.offset / self->line_width};
  int age = 0;
  while (age < self->recent.len && (self->recent.items[age].buffer != line.buffer ||
                                    self->recent.items[age].offset != line.offset))
    age++;
  gboolean missed = age == self->recent.len;
  if (missed && self->recent.len < self->n_lines)
    ls_list_push(self->arena, &self->recent, line);
  memmove(self->recent.items + 1, self->recent.items, MIN(age, self->recent.len - 1) * sizeof line);
  self->recent.items[0] = line;
  return missed;
}

LsReading ls_measure_misses(const LsSpecimen *specimen, LsStrings args) {
  Watch watch = {.weigh = weigh_access,
                 .counts = is_miss,
                 .pattern = "*",
                 .n_lines = g_ascii_strtoll(args.items[0], NULL, 10),
                 .line_width = g_ascii_strtoll(args.items[1], NULL, 10)};
  return run(specimen, watch, "miss", "es", "");
}
