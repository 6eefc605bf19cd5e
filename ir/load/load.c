/* Picks the reader for an input by its content. */
#include "ir/load/load.h"

#include "ir/core/fence.h"
#include "ir/load/decode.h"
#include "ir/load/dump/dump.h"
#include "ir/load/log/log.h"
#include "ir/load/log/tidy.h"
#include "ir/load/printed-module.h"
#include "ir/load/printed.h"
#include "ir/load/relax.h"
#include "ir/load/script/script.h"
#include "ir/load/sycl/sycl.h"

#include <string.h>

G_DEFINE_QUARK(ls_load_error, ls_load_error)

typedef struct {
  gboolean (*recognises)(const LsSource *source);
  void (*read)(LsTimeline *timeline, const LsSource *source, const LsLoadOptions *options);
  gboolean is_fenced; /* the others evaluate Python, which keeps limits of its own */
} Reader;

/* For text that is not Python. The first that recognises the input reads it. */
static const Reader readers[] = {
    {ls_is_sycl, ls_load_sycl, .is_fenced = TRUE},
    {ls_is_cann_graph, ls_load_cann_graph, .is_fenced = TRUE},
    {ls_is_pass_log, ls_load_pass_log},
    {ls_is_log, ls_load_log},
    {ls_is_legacy_ir, ls_load_legacy_ir, .is_fenced = TRUE},
};

static const LsLoadOptions defaults = {0};

typedef struct {
  const Reader *reader;
  LsTimeline *timeline;
  const LsSource *source;
  const LsLoadOptions *options;
} Reading;

static void call_reader(void *data) {
  const Reading *self = data;
  self->reader->read(self->timeline, self->source, self->options);
}

static void read_within_limits(Reading reading) {
  enum {
    MAX_MEGABYTES = 4096
  };
  LsArena *arena = reading.timeline->arena;
  const char *excess = NULL;
  if (reading.reader->is_fenced)
    excess = ls_fence_run_large(arena, MAX_MEGABYTES, call_reader, &reading);
  else
    call_reader(&reading);
  if (excess)
    ls_timeline_add_diag(reading.timeline,
                         ls_diag_new(arena, "input/too-large", (LsSpan){0}, "reading `%s` %s",
                                     reading.source->name, excess),
                         -1);
}

void ls_load_source(LsTimeline *timeline, const LsSource *source, const LsLoadOptions *options) {
  const LsSource *tidy = ls_undo_any_pasting(timeline->arena, source);
  if (!options->trace_path && ls_load_printed_module(timeline, tidy, options))
    return;
  for (gsize i = 0; i < G_N_ELEMENTS(readers); i++) {
    if (readers[i].recognises(tidy)) {
      read_within_limits((Reading){&readers[i], timeline, tidy, options});
      return;
    }
  }
  if (options->is_printed || !ls_load_post(timeline, source, options))
    (ls_has_relax(tidy) ? ls_load_relax : ls_load_script)(timeline, tidy, options);
}

/* Takes over @timeline. @source is NULL if @error is set. */
static LsTimeline *load(LsTimeline *timeline, const LsSource *source, const LsLoadOptions *options,
                        GError **error) {
  options = options ? options : &defaults;
  const LsSource *trace =
      source && options->trace_path
          ? ls_read_source(timeline->arena, options->trace_path, options->cancellable, error)
          : NULL;
  if (!source || (options->trace_path && !trace)) {
    ls_timeline_unref(timeline);
    return NULL;
  }
  ls_load_source(timeline, source, options);
  if (trace)
    ls_load_trace(timeline, ls_undo_any_pasting(timeline->arena, trace), options);
  return timeline;
}

LsTimeline *ls_load_path(const char *path, const LsLoadOptions *options, GError **error) {
  LsTimeline *timeline = ls_timeline_new(path);
  if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
    if (!ls_load_directory(timeline, path, options ? options : &defaults, error))
      g_clear_pointer(&timeline, ls_timeline_unref);
    return timeline;
  }
  return load(timeline,
              ls_read_source(timeline->arena, path, options ? options->cancellable : NULL, error),
              options, error);
}

LsTimeline *ls_load_text(const char *name, const char *text, gssize length,
                         const LsLoadOptions *options, GError **error) {
  LsTimeline *timeline = ls_timeline_new(name);
  return load(
      timeline,
      ls_decode(timeline->arena, name, text, length < 0 ? strlen(text) : (gsize)length, error),
      options, error);
}
