#include "app/gui/course/lesson-pane.h"

#include "app/gui/course/prose-view.h"
#include "app/gui/support.h"

struct _LsLessonPane {
  AdwBin parent_instance;
  GtkLabel *position, *title, *tally;
  GtkScrolledWindow *scroller;
  GtkWidget *page, *solution, *finish, *onward;
  GtkBox *text, *hints, *afterwards, *goals;
  AdwBin *solution_lines;
  GtkButton *help;

  LsTutor *tutor;
  int n_hints;         /* on view */
  gboolean was_graded; /* in this lesson */
  GtkWidget *to_reveal;
};

G_DEFINE_FINAL_TYPE(LsLessonPane, ls_lesson_pane, ADW_TYPE_BIN)

/* A new part has no place until the page has been laid out again. */
static gboolean finish_revealing(GtkWidget *widget, GdkFrameClock *clock G_GNUC_UNUSED,
                                 void *data G_GNUC_UNUSED) {
  LsLessonPane *self = LS_LESSON_PANE(widget);
  GtkWidget *part = self->to_reveal;
  if (part && gtk_widget_get_height(part) == 0)
    return G_SOURCE_CONTINUE;
  graphene_rect_t bounds;
  if (part && gtk_widget_compute_bounds(part, self->page, &bounds))
    gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(self->scroller), bounds.origin.y);
  self->to_reveal = NULL;
  return G_SOURCE_REMOVE;
}

static void reveal(LsLessonPane *self, GtkWidget *part) {
  self->to_reveal = part;
  gtk_widget_add_tick_callback(GTK_WIDGET(self), finish_revealing, NULL, NULL);
}

static int position_of(LsTutor *tutor) {
  return ls_list_find(ls_tutor_get_course(tutor)->lessons, ls_tutor_get_lesson(tutor));
}

static void on_lesson_changed(LsLessonPane *self) {
  const LsLesson *lesson = ls_tutor_get_lesson(self->tutor);
  self->to_reveal = NULL;
  self->n_hints = 0;
  self->was_graded = FALSE;
  ls_box_clear(self->text);
  ls_box_clear(self->hints);
  ls_box_clear(self->afterwards);
  gtk_widget_hide(self->finish);
  gtk_widget_set_visible(GTK_WIDGET(self), lesson != NULL);
  if (!lesson)
    return;
  g_autofree char *position = g_strdup_printf("_Lesson %d of %d", position_of(self->tutor) + 1,
                                              ls_tutor_get_course(self->tutor)->lessons.len);
  gtk_label_set_text_with_mnemonic(self->position, position);
  gtk_label_set_text(self->title, lesson->title);
  ls_box_append_prose(self->text, self->tutor, lesson->text);
  ls_box_append_prose(self->afterwards, self->tutor, lesson->afterwards);
  adw_bin_set_child(self->solution_lines, ls_code_sample_new(lesson->solution_lines));
  gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(self->scroller), 0);
}

static void add_hint(LsLessonPane *self, const LsLesson *lesson) {
  GtkWidget *card = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
  g_autofree char *title = g_strdup_printf("Hint %d of %d", self->n_hints + 1, lesson->hints.len);
  gtk_widget_add_css_class(card, "aside");
  gtk_box_append(GTK_BOX(card), ls_runs_label_new(LS_LIST_OF(LsRuns, {title}), "heading"));
  ls_box_append_prose(GTK_BOX(card), self->tutor, lesson->hints.items[self->n_hints++]);
  gtk_box_append(self->hints, card);
}

static void on_progress_changed(LsLessonPane *self) {
  const LsLesson *lesson = ls_tutor_get_lesson(self->tutor);
  LsProgress progress = ls_tutor_get_progress(self->tutor);
  if (!lesson)
    return;
  while (self->n_hints < progress.n_hints)
    add_hint(self, lesson);
  gtk_widget_set_visible(GTK_WIDGET(self->hints), self->n_hints > 0);
  gtk_widget_set_visible(self->solution, progress.saw_solution);
  gtk_button_set_label(self->help, self->n_hints == lesson->hints.len ? "S_how the Solution"
                                   : self->n_hints > 0                ? "Another _Hint"
                                                                      : "_Hint");
}

static void on_help(LsLessonPane *self) {
  ls_tutor_ask_for_help(self->tutor);
  reveal(self, ls_tutor_get_progress(self->tutor).saw_solution
                   ? self->solution
                   : gtk_widget_get_last_child(GTK_WIDGET(self->hints)));
}

static GtkWidget *new_goal_row(const LsMark *mark) {
  GtkWidget *icon = g_object_new(
      GTK_TYPE_IMAGE, "icon-name", mark->is_met ? "ls-proved-symbolic" : "ls-open-goal-symbolic",
      "valign", GTK_ALIGN_START, "tooltip-text", mark->is_met ? "Met" : "Not met yet", NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(icon), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 gtk_widget_get_tooltip_text(icon), -1);
  gtk_widget_add_css_class(icon, mark->is_met ? "success" : "secondary");
  GtkWidget *lines = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
  gtk_box_append(GTK_BOX(lines), ls_runs_label_new(mark->goal, NULL));
  if (mark->account) {
    GtkLabel *account = GTK_LABEL(ls_runs_label_new((LsRuns){0}, "account"));
    ls_label_set_message(account, mark->account);
    gtk_label_set_lines(account, 2);
    gtk_label_set_ellipsize(account, PANGO_ELLIPSIZE_END);
    gtk_box_append(GTK_BOX(lines), GTK_WIDGET(account));
  }
  GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
  gtk_widget_add_css_class(row, "goal");
  gtk_box_append(GTK_BOX(row), icon);
  gtk_box_append(GTK_BOX(row), lines);
  return row;
}

/* The goals that every lesson has take room only while they are missed. */
static void list_goals(LsLessonPane *self, const LsLesson *lesson, const LsGrade *grade) {
  int n_listed = 0, n_met = 0;
  for (int i = 0; i < (grade ? grade->marks.len : lesson->goals.len); i++) {
    LsMark mark = grade ? grade->marks.items[i] : (LsMark){lesson->goals.items[i].text};
    if (i >= lesson->goals.len && (mark.is_met || n_listed > lesson->goals.len))
      continue;
    gtk_box_append(self->goals, new_goal_row(&mark));
    n_listed++;
    n_met += mark.is_met;
  }
  g_autofree char *tally = g_strdup_printf("%d of %d met", n_met, n_listed);
  gtk_label_set_text(self->tally, n_met == n_listed ? "Lesson finished" : tally);
  ls_widget_set_class(self->tally, "success", n_met == n_listed);
}

static void on_graded(LsLessonPane *self) {
  const LsLesson *lesson = ls_tutor_get_lesson(self->tutor);
  const LsGrade *grade = ls_tutor_get_grade(self->tutor);
  ls_box_clear(self->goals);
  if (!lesson)
    return;
  list_goals(self, lesson, grade);
  gboolean passes = grade && grade->passes;
  gboolean is_last = position_of(self->tutor) + 1 == ls_tutor_get_course(self->tutor)->lessons.len;
  gtk_widget_set_visible(self->onward, passes);
  gtk_button_set_label(GTK_BUTTON(self->onward), is_last ? "_All Lessons" : "_Next Lesson");
  gtk_actionable_set_action_name(GTK_ACTIONABLE(self->onward),
                                 is_last ? "win.course" : "win.next-lesson");
  /* It stays from then on, since it invites experiments. */
  if (passes && lesson->afterwards.len > 0 && !gtk_widget_get_visible(self->finish)) {
    gtk_widget_show(self->finish);
    if (self->was_graded)
      reveal(self, self->finish);
  }
  self->was_graded = grade != NULL;
}

void ls_lesson_pane_bind(LsLessonPane *self, LsTutor *tutor) {
  self->tutor = tutor;
  ls_watch(tutor, "lesson-changed", on_lesson_changed, self);
  ls_watch(tutor, "progress-changed", on_progress_changed, self);
  ls_watch(tutor, "graded", on_graded, self);
}

static void ls_lesson_pane_class_init(LsLessonPaneClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("course/lesson-pane.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsLessonPane, position);
  gtk_widget_class_bind_template_child(widget_class, LsLessonPane, title);
  gtk_widget_class_bind_template_child(widget_class, LsLessonPane, tally);
  gtk_widget_class_bind_template_child(widget_class, LsLessonPane, scroller);
  gtk_widget_class_bind_template_child(widget_class, LsLessonPane, page);
  gtk_widget_class_bind_template_child(widget_class, LsLessonPane, solution);
  gtk_widget_class_bind_template_child(widget_class, LsLessonPane, finish);
  gtk_widget_class_bind_template_child(widget_class, LsLessonPane, onward);
  gtk_widget_class_bind_template_child(widget_class, LsLessonPane, text);
  gtk_widget_class_bind_template_child(widget_class, LsLessonPane, hints);
  gtk_widget_class_bind_template_child(widget_class, LsLessonPane, afterwards);
  gtk_widget_class_bind_template_child(widget_class, LsLessonPane, goals);
  gtk_widget_class_bind_template_child(widget_class, LsLessonPane, solution_lines);
  gtk_widget_class_bind_template_child(widget_class, LsLessonPane, help);
  gtk_widget_class_bind_template_callback(widget_class, on_help);
}

static void ls_lesson_pane_init(LsLessonPane *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
