/* Each element remembers who last wrote and read it, and when. The clock ticks as an iteration of a
 * concurrent loop begins, so an access was made by another iteration of a running loop exactly if
 * its time lies between the start of that loop and the start of its current iteration. */
#include "ir/verify/monitor.h"

#include "ir/exec/run.h"
#include "ir/verify/samples.h"

enum {
  MAX_WORK = 50000000,
  MAX_BYTES = 1 << 28,
};

/* A concurrent loop. */
typedef struct {
  const LsStmt *stmt;
  gint64 first_value;
  LS_LIST(guint32) starts; /* of the iterations so far */
} Loop;

typedef struct {
  const Loop *loop;
  gboolean owns_buffer;
} Enclosure;

typedef struct {
  const LsAccessSite *site;
  LS_LIST(Enclosure) enclosures;
  guint reported; /* a bit for each LsFaultKind */
  gboolean is_input, in_reduction;
} Site;

typedef struct {
  const Site *site; /* NULL if there was none */
  guint32 time;
} Visit;

typedef struct {
  Visit write;
  Visit read; /* since that write: one by another iteration if there was any, else the last */
  const Site *readers[2]; /* since that write: the first, and one in another block */
} Note;

typedef struct {
  LsObserver base;
  LsArena *arena;
  const LsPlain *plain;
  LsSizes sizes;
  LsFaults *faults;
  guint32 time;
  LS_LIST(Loop *) loops;
  LS_LIST(Site *) sites;
} Monitor;

static Loop *loop_of(Monitor *self, const LsStmt *stmt) {
  LS_EACH (loop, self->loops)
    if (loop->stmt == stmt)
      return loop;
  Loop *loop = ls_new(self->arena, Loop);
  loop->stmt = stmt;
  ls_list_push(self->arena, &self->loops, loop);
  return loop;
}

static void begin_iteration(LsObserver *observer, const LsStmt *stmt, gint64 value,
                            gboolean is_first) {
  Monitor *self = (Monitor *)observer;
  Loop *loop = loop_of(self, stmt);
  if (is_first) {
    loop->first_value = value;
    loop->starts.len = 0;
  }
  ls_list_push(self->arena, &loop->starts, ++self->time);
}

static Site *site_of(Monitor *self, const LsAccessSite *source) {
  while (self->sites.len <= source->index)
    ls_list_push(self->arena, &self->sites, NULL);
  if (self->sites.items[source->index])
    return self->sites.items[source->index];
  Site *site = self->sites.items[source->index] = ls_new(self->arena, Site);
  *site = (Site){source, .is_input = ls_list_has(self->plain->params, source->buffer),
                 .in_reduction = ls_stmt_is_reduction(source->block)};
  LS_EACH (loop, source->loops)
    if (ls_loop_is_concurrent(loop))
      ls_list_push(
          self->arena, &site->enclosures,
          (Enclosure){loop_of(self, loop), ls_loop_owns(self->plain, loop, source->buffer)});
  return site;
}

/* The loop around @site, if any, of which another iteration made @visit. */
static const Loop *other_iteration(const Site *site, Visit visit, gboolean unless_owned) {
  LS_EACH (enclosure, site->enclosures) {
    const Loop *loop = enclosure.loop;
    if (visit.site && visit.time >= loop->starts.items[0] &&
        visit.time < ls_list_last(loop->starts) && !(unless_owned && enclosure.owns_buffer))
      return loop;
  }
  return NULL;
}

static LsMoment moment_at(const LsAccessSite *site) {
  return (LsMoment){site->stmt, site->block, .is_write = site->is_write};
}

static LsMoment moment_of(Monitor *self, const LsEvent *event) {
  LsMoment moment = moment_at(event->site);
  LS_EACH (loop, event->site->loops)
    ls_list_push(self->arena, &moment.loop_vars, loop->loop.var);
  moment.loop_values = ls_event_iteration(self->arena, event);
  return moment;
}

/* NULL if the site has had a fault of this kind before. The caller fills in the moments. */
static LsFault *add_fault(Monitor *self, Site *site, const LsEvent *event, LsFaultKind kind) {
  gboolean is_known = site->reported >> kind & 1;
  site->reported |= 1 << kind;
  if (is_known || ls_faults_have(*self->faults, kind, site->site->buffer))
    return NULL;
  LsFault fault = {kind, site->site->buffer, ls_event_indices(self->arena, event),
                   moment_of(self, event), .sizes = self->sizes};
  ls_list_push(self->arena, self->faults, fault);
  return &ls_list_last(*self->faults);
}

static void check_race(Monitor *self, Site *site, const LsEvent *event, Visit earlier,
                       gboolean unless_owned) {
  const Loop *loop = other_iteration(site, earlier, unless_owned);
  LsFault *fault = loop ? add_fault(self, site, event, LS_FAULT_RACE) : NULL;
  if (!fault)
    return;
  int iteration = 0;
  while (loop->starts.items[iteration + 1] <= earlier.time)
    iteration++;
  fault->loop = loop->stmt;
  fault->second = moment_at(earlier.site->site);
  ls_list_push(self->arena, &fault->second.loop_vars, loop->stmt->loop.var);
  ls_list_push(self->arena, &fault->second.loop_values, loop->first_value + iteration);
}

static void watch_read(Monitor *self, Site *site, const LsEvent *event, Note *note) {
  if (!note->write.site && !site->is_input)
    add_fault(self, site, event, LS_FAULT_UNWRITTEN);
  check_race(self, site, event, note->write, FALSE);
  if (!other_iteration(site, note->read, TRUE))
    note->read = (Visit){site, self->time};
  if (!note->readers[0])
    note->readers[0] = site;
  else if (note->readers[0]->site->block != site->site->block)
    note->readers[1] = site;
}

/* A reduction goes on from a value that another block has read. */
static void check_unfinished(Monitor *self, Site *site, const LsEvent *event, const Note *note) {
  for (int own = 0; note->readers[1] && own < 2; own++) {
    if (!site->in_reduction || note->readers[own]->site->block != site->site->block)
      continue;
    LsFault *fault = add_fault(self, site, event, LS_FAULT_UNFINISHED);
    if (fault) {
      fault->second = fault->first;
      fault->first = moment_at(note->readers[1 - own]->site);
    }
  }
}

static void watch_write(Monitor *self, Site *site, const LsEvent *event, Note *note) {
  check_unfinished(self, site, event, note);
  /* Computing an element again, with the same result, harms no one. */
  if (event->value.integer != event->old_value.integer) {
    check_race(self, site, event, note->write, TRUE);
    check_race(self, site, event, note->read, TRUE);
  }
  *note = (Note){.write = {site, self->time}};
}

static void watch(LsObserver *observer, const LsEvent *event) {
  Monitor *self = (Monitor *)observer;
  Site *site = site_of(self, event->site);
  /* Sample data says nothing about where real data would point. */
  if (!event->in_bounds && !event->site->is_indirect)
    add_fault(self, site, event, LS_FAULT_OUT_OF_BOUNDS);
  else if (event->in_bounds && event->site->is_write)
    watch_write(self, site, event, event->note);
  else if (event->in_bounds)
    watch_read(self, site, event, event->note);
}

const char *ls_monitor_run(LsArena *arena, const LsPlain *plain, LsFaults *faults,
                           GCancellable *cancellable) {
  LsSample sample = {.sizes = ls_sample_sizes(arena, plain->func, (LsSizes){0})};
  const char *why;
  LsArguments *arguments = ls_sample_bind(arena, plain->func, sample, &why);
  if (!arguments)
    return why;
  ls_sample_fill(arena, plain, sample, arguments);
  Monitor self = {{sizeof(Note), watch, begin_iteration},
                  arena,
                  plain,
                  .sizes = sample.sizes,
                  .faults = faults};
  LsRunOptions options = {MAX_WORK, MAX_BYTES, .lenient = TRUE, .observer = &self.base,
                          .cancellable = cancellable};
  const LsTrouble *trouble = ls_run(arena, plain, arguments, options);
  return trouble ? trouble->message : NULL;
}
