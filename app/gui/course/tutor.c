#include "app/gui/course/tutor.h"

#include "app/gui/job.h"
#include "app/gui/support.h"

enum {
  SAVING_PAUSE_MS = 700
};

typedef struct {
  LsCourse *course;
  const LsLesson *lesson;
  LsProgress progress;
} Sitting;

typedef struct {
  const LsLesson *lesson;
  const char *text;
  LsGrade grade;
} Grading;

struct _LsTutor {
  GObject parent_instance;
  LsDocument *document;
  LsScript *script;
  Sitting current, coming; /* the second while its script is being opened */
  char *text;              /* the script as last edited; it outlasts the opening of another */
  guint noting, saving_timer;
  gboolean is_unsaved, cannot_save;
  LsJob grading;
  const LsGrade *grade;
};

G_DEFINE_FINAL_TYPE(LsTutor, ls_tutor, G_TYPE_OBJECT)

LsCourse *ls_built_in_course(void) {
  static LsCourse *course;
  if (!course)
    course = ls_course_new_built_in();
  return course;
}

static void clear_sitting(Sitting *sitting) {
  g_clear_pointer(&sitting->course, ls_course_unref);
  *sitting = (Sitting){0};
}

/* A script that the lesson keeps has no edits to lose. One that has been given a file is the
 * user's to save. */
static void settle_modified(LsTutor *self) {
  if (self->current.lesson && !ls_script_get_path(self->script))
    gtk_text_buffer_set_modified(ls_script_get_buffer(self->script), self->cannot_save);
}

static void write_progress(LsTutor *self) {
  g_clear_handle_id(&self->saving_timer, g_source_remove);
  if (!self->is_unsaved)
    return;
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(GError) error = NULL;
  const Sitting *sitting = &self->current;
  LsProgress progress = sitting->progress;
  progress.text = g_str_equal(self->text, sitting->lesson->start.text) ? NULL : self->text;
  const char *path = ls_progress_path(arena, sitting->course, sitting->lesson);
  self->is_unsaved = !ls_progress_write(path, progress, &error);
  if (error && !self->cannot_save)
    g_signal_emit_by_name(self, "failed",
                          ls_format(arena, "Your progress is not saved: %s", error->message));
  self->cannot_save = self->is_unsaved;
}

void ls_tutor_save(LsTutor *self) {
  write_progress(self);
  settle_modified(self);
}

static gboolean on_saving_timer(void *self) {
  LS_TUTOR(self)->saving_timer = 0;
  ls_tutor_save(self);
  return G_SOURCE_REMOVE;
}

static void record_progress(LsTutor *self) {
  self->is_unsaved = TRUE;
  ls_tutor_save(self);
  g_signal_emit_by_name(self, "progress-changed");
}

static void remember_text(LsTutor *self) {
  g_clear_pointer(&self->text, g_free);
  g_object_get(ls_script_get_buffer(self->script), "text", &self->text, NULL);
}

static gboolean note_edit(void *data) {
  LsTutor *self = data;
  self->noting = 0;
  remember_text(self);
  settle_modified(self);
  self->is_unsaved = TRUE;
  g_clear_handle_id(&self->saving_timer, g_source_remove);
  self->saving_timer = g_timeout_add(SAVING_PAUSE_MS, on_saving_timer, self);
  return G_SOURCE_REMOVE;
}

/* Opening another input changes the buffer too, and is announced only afterwards. So a change
 * counts as an edit once the main loop has turned. */
static void on_buffer_changed(LsTutor *self) {
  if (self->current.lesson && !self->noting)
    self->noting = g_idle_add_full(G_PRIORITY_HIGH, note_edit, self, NULL);
}

static void grade(LsArena *arena, void *data, GCancellable *cancellable) {
  Grading *grading = data;
  g_autoptr(LsGrader) grader = ls_grader_new(grading->lesson);
  grading->grade = ls_grade(grader, arena, grading->text, cancellable);
}

static void on_graded(void *owner, void *data) {
  LsTutor *self = owner;
  self->grade = &((Grading *)data)->grade;
  if (self->grade->passes && !self->current.progress.is_finished) {
    self->current.progress.is_finished = TRUE;
    record_progress(self);
  }
  g_signal_emit_by_name(self, "graded");
}

static void start_grading(LsTutor *self) {
  static const LsJobKind kind = {grade, on_graded, 0};
  if (!self->current.lesson)
    return;
  LsArena *arena = ls_arena_new();
  ls_arena_adopt(arena, ls_course_ref(self->current.course), (GDestroyNotify)ls_course_unref);
  Grading *grading = ls_new(arena, Grading);
  *grading = (Grading){self->current.lesson, ls_strdup(arena, self->text)};
  ls_job_start(&self->grading, &kind, self, arena, grading);
}

static void on_opened(LsTutor *self) {
  const LsLesson *coming = self->coming.lesson;
  if (coming && (ls_script_get_path(self->script) ||
                 g_strcmp0(ls_script_get_name(self->script), coming->script_name) != 0))
    clear_sitting(&self->coming); /* something else was opened meanwhile */
  if (!self->current.lesson && !self->coming.lesson)
    return;
  /* The panes still point into the last lesson until they have heard of the change. */
  Sitting last = self->current;
  g_clear_handle_id(&self->noting, g_source_remove);
  write_progress(self);
  self->current = self->coming;
  self->coming = (Sitting){0};
  self->is_unsaved = self->cannot_save = FALSE;
  self->grade = NULL;
  ls_job_clear(&self->grading);
  remember_text(self);
  start_grading(self);
  g_signal_emit_by_name(self, "lesson-changed");
  g_signal_emit_by_name(self, "progress-changed");
  g_signal_emit_by_name(self, "graded");
  clear_sitting(&last);
}

static gboolean is_blank(const char *text) {
  return !text || !text[strspn(text, " \t\r\n")];
}

void ls_tutor_begin(LsTutor *self, LsCourse *course, const LsLesson *lesson) {
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(GError) error = NULL;
  ls_tutor_save(self);
  LsProgress progress = ls_progress_read(arena, ls_progress_path(arena, course, lesson), &error);
  if (error)
    g_signal_emit_by_name(self, "failed",
                          ls_format(arena, "The lesson starts afresh: %s", error->message));
  const char *text = is_blank(progress.text) ? lesson->start.text : progress.text;
  progress.text = NULL;
  progress.n_hints = MIN(progress.n_hints, lesson->hints.len);
  ls_course_ref(course);
  clear_sitting(&self->coming);
  self->coming = (Sitting){course, lesson, progress};
  ls_script_open_text(self->script, lesson->script_name, text);
}

void ls_tutor_ask_for_help(LsTutor *self) {
  LsProgress *progress = &self->current.progress;
  g_return_if_fail(self->current.lesson);
  if (progress->n_hints < self->current.lesson->hints.len)
    progress->n_hints++;
  else
    progress->saw_solution = TRUE;
  record_progress(self);
}

void ls_tutor_replace_script(LsTutor *self, const char *text) {
  GtkTextBuffer *buffer = ls_script_get_buffer(self->script);
  GtkTextIter start, end;
  gtk_text_buffer_get_bounds(buffer, &start, &end);
  gtk_text_buffer_begin_user_action(buffer);
  gtk_text_buffer_delete(buffer, &start, &end);
  gtk_text_buffer_insert(buffer, &start, text, -1);
  gtk_text_buffer_end_user_action(buffer);
}

LsDocument *ls_tutor_get_document(LsTutor *self) {
  return self->document;
}

LsCourse *ls_tutor_get_course(LsTutor *self) {
  return self->current.course;
}

const LsLesson *ls_tutor_get_lesson(LsTutor *self) {
  return self->current.lesson;
}

LsProgress ls_tutor_get_progress(LsTutor *self) {
  return self->current.progress;
}

const LsGrade *ls_tutor_get_grade(LsTutor *self) {
  return self->grade;
}

LsTutor *ls_tutor_new(LsDocument *document) {
  LsTutor *self = g_object_new(LS_TYPE_TUTOR, NULL);
  self->document = g_object_ref(document);
  self->script = ls_document_get_script(document);
  ls_watch(self->script, "opened", on_opened, self);
  ls_watch(self->script, "evaluated", start_grading, self);
  ls_watch(ls_script_get_buffer(self->script), "changed", on_buffer_changed, self);
  return self;
}

static void ls_tutor_finalize(GObject *object) {
  LsTutor *self = LS_TUTOR(object);
  g_clear_handle_id(&self->noting, g_source_remove);
  g_clear_handle_id(&self->saving_timer, g_source_remove);
  ls_job_clear(&self->grading);
  clear_sitting(&self->current);
  clear_sitting(&self->coming);
  g_clear_object(&self->document);
  g_free(self->text);
  G_OBJECT_CLASS(ls_tutor_parent_class)->finalize(object);
}

static void ls_tutor_class_init(LsTutorClass *klass) {
  G_OBJECT_CLASS(klass)->finalize = ls_tutor_finalize;
  ls_add_signal(LS_TYPE_TUTOR, "lesson-changed");
  ls_add_signal(LS_TYPE_TUTOR, "progress-changed");
  ls_add_signal(LS_TYPE_TUTOR, "graded");
  g_signal_new("failed", LS_TYPE_TUTOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
               G_TYPE_STRING);
}

static void ls_tutor_init(LsTutor *self G_GNUC_UNUSED) {}
