#include "app/gui/document/script.h"

#include "app/gui/document/script-file.h"
#include "app/gui/job.h"
#include "app/gui/source-text.h"
#include "app/gui/support.h"
#include "ir/core/edit.h"

enum {
  /* A new error is news only once the typing has stopped. */
  TYPING_PAUSE_MS = 300,
  /* Another editor may save in several moves. */
  REREADING_DELAY_MS = 120,
  /* A folder is polled, which also works over a network. A large one is looked at less often. */
  POLLING_PAUSE_MS = 700,
  POLLING_PAUSE_MS_PER_STEP = 1,
  /* Past these a text view takes seconds to respond. */
  MAX_EDITABLE_BYTES = 4 << 20,
  MAX_EDITABLE_LINE_BYTES = 20000,
};

/* Most scripts are read within this, and the edit and its diff then come in one frame. */
#define PATIENCE_MS 8

struct _LsScript {
  GObject parent_instance;
  GtkTextBuffer *buffer;
  char *path, *name, *trace, *etag;
  GFileMonitor *monitor;
  guint polling_timer;
  LsJob reading, rereading, writing;
  const LsScriptFile *latest; /* the result of reading */
  gboolean opening; /* nothing else is read meanwhile, since it would replace that request */
  gboolean editable, lower;
  const LsCompileOptions *compiling;
  LsArena *compiling_owner;
  guint edits; /* counts changes to the buffer */
  guint edits_read, edits_written;
};

G_DEFINE_FINAL_TYPE(LsScript, ls_script, G_TYPE_OBJECT)

static void replace_string(char **slot, const char *text) {
  char *copy = g_strdup(text);
  g_free(*slot);
  *slot = copy;
}

static void read_file(LsArena *arena, void *file, GCancellable *cancellable) {
  ls_script_file_read(arena, file, cancellable);
}

static void poll_folder(LsArena *arena, void *file, GCancellable *cancellable) {
  ls_script_file_read_if_changed(arena, file, cancellable);
}

static void read_edits(LsArena *arena, void *data, GCancellable *cancellable) {
  LsScriptFile *file = data;
  gint64 end = g_get_monotonic_time() + TYPING_PAUSE_MS * G_TIME_SPAN_MILLISECOND;
  ls_script_file_read(arena, file, cancellable);
  const char *fault = ls_script_file_first_fault(file);
  GPollFD cancelled;
  if (!fault || g_strcmp0(fault, file->known_fault) == 0 ||
      !g_cancellable_make_pollfd(cancellable, &cancelled))
    return;
  g_poll(&cancelled, 1, (int)(MAX(end - g_get_monotonic_time(), 0) / G_TIME_SPAN_MILLISECOND));
  g_cancellable_release_fd(cancellable);
}

static void write_file(LsArena *arena, void *file, GCancellable *cancellable G_GNUC_UNUSED) {
  ls_script_file_write(arena, file);
}

static void start(LsScript *self, LsJob *job, const LsJobKind *kind, LsScriptFile fields) {
  LsArena *arena = ls_arena_new();
  LsScriptFile file = {.path = ls_strdup(arena, fields.path),
                       .name = ls_strdup(arena, fields.name),
                       .text = ls_strdup(arena, fields.text),
                       .trace = ls_strdup(arena, fields.trace),
                       .etag = ls_strdup(arena, fields.etag),
                       .known_fault = ls_strdup(
                           arena, self->latest ? ls_script_file_first_fault(self->latest) : NULL),
                       .is_unsaved = fields.is_unsaved,
                       .lower = self->lower,
                       .compiling = self->opening ? NULL : self->compiling};
  if (file.compiling)
    ls_arena_holding(arena, self->compiling_owner);
  LsTimeline *latest = ls_script_get_timeline(self);
  if (!self->opening && latest && latest->shelf)
    ls_arena_hold(arena, file.earlier = latest);
  ls_job_start(job, kind, self, arena, ls_arena_copy(arena, &file, sizeof file));
}

static char *copy_text(LsScript *self) {
  GtkTextIter first, last;
  gtk_text_buffer_get_bounds(self->buffer, &first, &last);
  return gtk_text_buffer_get_text(self->buffer, &first, &last, TRUE);
}

static void on_evaluated(void *owner, void *file) {
  LsScript *self = owner;
  self->latest = file;
  self->edits_read = self->edits;
  g_signal_emit_by_name(self, "evaluated");
}

static void evaluate(LsScript *self) {
  static const LsJobKind evaluation = {read_edits, on_evaluated, .patience_ms = PATIENCE_MS};
  if (self->opening)
    return;
  g_autofree char *text = self->editable ? copy_text(self) : NULL;
  start(self, &self->reading, &evaluation,
        (LsScriptFile){.path = self->path, .name = self->name, .text = text, .trace = self->trace});
}

static void on_buffer_changed(LsScript *self) {
  self->edits++;
  evaluate(self);
}

void ls_script_read_again(LsScript *self) {
  static const LsJobKind reading = {read_file, on_evaluated, 0};
  const LsScriptFile *latest = self->latest;
  if (!self->opening && (self->path || latest->text))
    start(self, &self->reading, &reading,
          (LsScriptFile){.path = self->path, .name = self->name, .text = latest->text});
}

void ls_script_set_lowering(LsScript *self, gboolean lower) {
  self->lower = lower;
  if (self->editable || self->path)
    evaluate(self);
}

void ls_script_set_compiling(LsScript *self, const LsCompileOptions *options, LsArena *owner) {
  g_autoptr(LsArena) old_owner G_GNUC_UNUSED = self->compiling_owner;
  self->compiling = options;
  self->compiling_owner = options ? ls_arena_ref(owner) : NULL;
  if (self->editable || self->path)
    evaluate(self);
}

static void show_file(LsScript *self, const LsScriptFile *file,
                      void (*put)(GtkTextBuffer *, const char *)) {
  const LsSource *source = file->timeline ? file->timeline->source : NULL;
  self->latest = file;
  self->edits_read = ++self->edits;
  self->editable = source && source->length <= MAX_EDITABLE_BYTES &&
                   ls_longest_line(source->text) <= MAX_EDITABLE_LINE_BYTES;
  replace_string(&self->etag, file->etag);

  g_signal_handlers_block_by_func(self->buffer, on_buffer_changed, self);
  put(self->buffer, !self->editable ? "" : file->is_unsaved ? file->text : source->text);
  gtk_text_buffer_set_modified(self->buffer, file->is_unsaved && self->editable);
  g_signal_handlers_unblock_by_func(self->buffer, on_buffer_changed, self);
}

/* Replaces only what differs, so that the cursor and the scroll stay where they are. */
static void patch_buffer(GtkTextBuffer *buffer, const char *text) {
  g_autofree char *old = NULL;
  g_object_get(buffer, "text", &old, NULL);
  gsize first = 0, old_end = strlen(old), new_end = strlen(text);
  while (first < MIN(old_end, new_end) && old[first] == text[first])
    first++;
  while (first > 0 && old[first - 1] != '\n')
    first--;
  gsize tail = 0;
  for (gsize same = 1;
       same <= MIN(old_end, new_end) - first && old[old_end - same] == text[new_end - same]; same++)
    tail = old[old_end - same] == '\n' ? same - 1 : tail;
  GtkTextIter start, end;
  gtk_text_buffer_get_iter_at_offset(buffer, &start, (int)g_utf8_strlen(old, (gssize)first));
  gtk_text_buffer_get_iter_at_offset(buffer, &end,
                                     (int)g_utf8_strlen(old, (gssize)(old_end - tail)));
  gtk_text_buffer_begin_user_action(buffer);
  gtk_text_buffer_delete(buffer, &start, &end);
  gtk_text_buffer_insert(buffer, &start, text + first, (int)(new_end - tail - first));
  gtk_text_buffer_end_user_action(buffer);
}

/* A file that cannot be read just now, as in the middle of another editor's save, is left as it
 * was. Our own save is known by its version. */
static void on_reread(void *owner, void *data) {
  LsScript *self = owner;
  LsScriptFile *file = data;
  if (self->opening || file->failure || g_strcmp0(file->etag, self->etag) == 0 ||
      gtk_text_buffer_get_modified(self->buffer))
    return;
  ls_job_clear(&self->reading);
  self->reading.result = g_steal_pointer(&self->rereading.result);
  show_file(self, file, patch_buffer);
  g_signal_emit_by_name(self, "evaluated");
}

static void on_file_changed(LsScript *self, GFile *file G_GNUC_UNUSED, GFile *other G_GNUC_UNUSED,
                            GFileMonitorEvent event) {
  static const LsJobKind rereading = {read_file, on_reread, REREADING_DELAY_MS};
  if (event == G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT)
    start(self, &self->rereading, &rereading,
          (LsScriptFile){.path = self->path, .trace = self->trace});
}

static void poll_later(LsScript *self);

static void on_polled(void *owner, void *data) {
  LsScript *self = owner;
  const LsScriptFile *file = data;
  if (file->timeline && !ls_script_get_timeline(self))
    ls_script_open(self, self->path, self->trace); /* it has got its first file */
  else if (file->timeline)
    on_reread(self, data);
  poll_later(self);
}

static void poll_now(void *owner) {
  static const LsJobKind polling = {poll_folder, on_polled, 0};
  LsScript *self = owner;
  self->polling_timer = 0;
  if (self->reading.cancellable)
    poll_later(self);
  else
    start(self, &self->rereading, &polling, (LsScriptFile){.path = self->path, .etag = self->etag});
}

static void poll_later(LsScript *self) {
  const LsTimeline *timeline = ls_script_get_timeline(self);
  int n_steps = timeline ? timeline->steps.len : 0;
  self->polling_timer =
      g_timeout_add_once(POLLING_PAUSE_MS + n_steps * POLLING_PAUSE_MS_PER_STEP, poll_now, self);
}

static void set_location(LsScript *self, const char *path, const char *name) {
  gboolean is_file = path && !g_str_equal(path, "-");
  g_autofree char *basename = is_file ? g_filename_display_basename(path) : NULL;
  replace_string(&self->name, is_file ? basename : name ? name : "Standard Input");
  replace_string(&self->path, is_file ? path : NULL);
  ls_job_cancel(&self->rereading);
  g_clear_object(&self->monitor);
  g_clear_handle_id(&self->polling_timer, g_source_remove);
  if (!is_file)
    return;
  if (g_file_test(self->path, G_FILE_TEST_IS_DIR)) {
    poll_later(self);
    return;
  }
  g_autoptr(GFile) file = g_file_new_for_path(self->path);
  self->monitor = g_file_monitor_file(file, G_FILE_MONITOR_NONE, NULL, NULL);
  if (self->monitor)
    ls_watch(self->monitor, "changed", on_file_changed, self);
}

static void on_opened(void *owner, void *data) {
  LsScript *self = owner;
  const LsScriptFile *file = data;
  self->opening = FALSE;
  self->compiling = NULL;
  ls_job_cancel(&self->writing);
  replace_string(&self->trace, file->trace);
  set_location(self, file->path, file->name);
  show_file(self, file, ls_buffer_load);
  g_signal_emit_by_name(self, "opened");
  if (file->lower != self->lower)
    ls_script_set_lowering(self, self->lower);
}

static void start_opening(LsScript *self, LsScriptFile file) {
  static const LsJobKind opening = {read_file, on_opened, 0};
  self->opening = TRUE;
  start(self, &self->reading, &opening, file);
}

void ls_script_open(LsScript *self, const char *path, const char *trace) {
  start_opening(self, (LsScriptFile){.path = path, .trace = trace});
}

void ls_script_open_text(LsScript *self, const char *name, const char *text) {
  start_opening(self, (LsScriptFile){.name = name, .text = text});
}

void ls_script_open_edits(LsScript *self, const char *path, const char *name, const char *etag,
                          const char *text) {
  start_opening(
      self,
      (LsScriptFile){.path = path, .name = name, .etag = etag, .text = text, .is_unsaved = TRUE});
}

static void on_written(void *owner, void *data) {
  LsScript *self = owner;
  const LsScriptFile *file = data;
  if (!file->failure) {
    replace_string(&self->etag, file->etag);
    set_location(self, file->path, NULL);
    gtk_text_buffer_set_modified(self->buffer, self->edits != self->edits_written);
  }
  g_signal_emit_by_name(self, "saved", file->failure);
}

void ls_script_save(LsScript *self, const char *path) {
  static const LsJobKind saving = {write_file, on_written, 0};
  g_return_if_fail(self->editable && (path || self->path));
  if (self->writing.cancellable)
    return; /* a second write would take the first for another program's */
  g_autofree char *text = copy_text(self);
  self->edits_written = self->edits;
  start(self, &self->writing, &saving,
        (LsScriptFile){
            .path = path ? path : self->path, .text = text, .etag = path ? NULL : self->etag});
}

const char *ls_script_get_path(LsScript *self) {
  return self->path;
}

const char *ls_script_get_etag(LsScript *self) {
  return self->etag;
}

const char *ls_script_get_trace(LsScript *self) {
  return self->trace;
}

const char *ls_script_get_name(LsScript *self) {
  return self->name;
}

LsTimeline *ls_script_get_timeline(LsScript *self) {
  return self->latest ? self->latest->timeline : NULL;
}

const char *ls_script_get_failure(LsScript *self) {
  return self->latest ? self->latest->failure : NULL;
}

GtkTextBuffer *ls_script_get_buffer(LsScript *self) {
  return self->buffer;
}

gboolean ls_script_is_editable(LsScript *self) {
  return self->editable;
}

gboolean ls_script_is_current(LsScript *self) {
  return self->editable && self->edits_read == self->edits && self->latest->timeline;
}

/* By characters from the start, since the buffer also breaks lines where Python does not. */
static void locate_offset(LsScript *self, const LsSource *source, guint32 offset,
                          GtkTextIter *iter) {
  gtk_text_buffer_get_iter_at_offset(self->buffer, iter, g_utf8_strlen(source->text, offset));
}

gboolean ls_script_locate(LsScript *self, LsSpan span, GtkTextIter *start, GtkTextIter *end) {
  if (!span.source || !ls_script_is_current(self) || span.source != self->latest->timeline->source)
    return FALSE;
  locate_offset(self, span.source, span.start, start);
  locate_offset(self, span.source, span.end, end);
  return TRUE;
}

gboolean ls_script_edit(LsScript *self, LsEdits edits) {
  GtkTextIter start, end;
  LS_EACH (edit, edits)
    if (!ls_script_locate(self, edit.span, &start, &end))
      return FALSE;

  /* Last first, so that those still to come find their places unmoved. */
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsSource *source = self->latest->timeline->source;
  LsEdits ordered = ls_edits_compose(arena, source, edits, (LsEdits){0});
  gtk_text_buffer_begin_user_action(self->buffer);
  for (int i = ordered.len - 1; i >= 0; i--) {
    locate_offset(self, source, ordered.items[i].span.start, &start);
    locate_offset(self, source, ordered.items[i].span.end, &end);
    gtk_text_buffer_delete(self->buffer, &start, &end);
    gtk_text_buffer_insert(self->buffer, &start, ordered.items[i].text, -1);
    if (i == ordered.len - 1) {
      if (gtk_text_iter_starts_line(&start) && *ordered.items[i].text)
        gtk_text_iter_backward_cursor_position(&start);
      gtk_text_buffer_place_cursor(self->buffer, &start);
    }
  }
  gtk_text_buffer_end_user_action(self->buffer);
  return TRUE;
}

static void ls_script_finalize(GObject *object) {
  LsScript *self = LS_SCRIPT(object);
  ls_job_clear(&self->reading);
  ls_job_clear(&self->rereading);
  ls_job_clear(&self->writing);
  g_clear_pointer(&self->compiling_owner, ls_arena_free);
  g_clear_handle_id(&self->polling_timer, g_source_remove);
  g_clear_object(&self->monitor);
  g_clear_object(&self->buffer);
  g_free(self->path);
  g_free(self->name);
  g_free(self->trace);
  g_free(self->etag);
  G_OBJECT_CLASS(ls_script_parent_class)->finalize(object);
}

static void ls_script_class_init(LsScriptClass *klass) {
  G_OBJECT_CLASS(klass)->finalize = ls_script_finalize;
  ls_add_signal(LS_TYPE_SCRIPT, "opened");
  ls_add_signal(LS_TYPE_SCRIPT, "evaluated");
  g_signal_new("saved", LS_TYPE_SCRIPT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
               G_TYPE_STRING);
}

static void ls_script_init(LsScript *self) {
  self->buffer = g_object_new(GTK_SOURCE_TYPE_BUFFER, NULL);
  ls_watch(self->buffer, "changed", on_buffer_changed, self);
}
