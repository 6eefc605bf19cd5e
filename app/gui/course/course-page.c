#include "app/gui/course/course-page.h"

#include "app/course/progress.h"
#include "app/gui/support.h"

struct _LsCoursePage {
  AdwBin parent_instance;
  GtkLabel *title, *subtitle, *faults;
  GtkProgressBar *bar;
  GtkButton *go_on;
  GtkWidget *faults_box, *built_in;
  GtkFlowBox *lessons;
  LsCourse *course;
};

G_DEFINE_FINAL_TYPE(LsCoursePage, ls_course_page, ADW_TYPE_BIN)

static void aim_at(void *button, const LsLesson *lesson) {
  gtk_actionable_set_action_target(button, "s", lesson->name);
  gtk_actionable_set_action_name(button, "win.listed-lesson");
}

static gboolean is_begun(LsProgress progress) {
  return progress.text || progress.n_hints > 0;
}

static GtkWidget *new_card(const LsLesson *lesson, int number, LsProgress progress) {
  g_autoptr(GtkBuilder) card = gtk_builder_new_from_resource(LS_RESOURCE("course/lesson-card.ui"));
  g_autofree char *digits = g_strdup_printf("%d", number);
  gtk_label_set_text(GTK_LABEL(gtk_builder_get_object(card, "number")), digits);
  gtk_label_set_text(GTK_LABEL(gtk_builder_get_object(card, "title")), lesson->title);
  ls_label_set_message(GTK_LABEL(gtk_builder_get_object(card, "summary")), lesson->summary);
  g_object_set(gtk_builder_get_object(card, "finished"), "visible", progress.is_finished, NULL);
  g_object_set(gtk_builder_get_object(card, "begun"), "visible",
               !progress.is_finished && is_begun(progress), NULL);
  GObject *button = gtk_builder_get_object(card, "button");
  aim_at(button, lesson);
  return g_object_new(GTK_TYPE_FLOW_BOX_CHILD, "child", button, "focusable", FALSE, NULL);
}

static void list_lessons(LsCoursePage *self, LsArena *arena) {
  const LsCourse *course = self->course;
  const LsLesson *next = NULL;
  int n_finished = 0, n_begun = 0;
  for (GtkWidget *card; (card = gtk_widget_get_first_child(GTK_WIDGET(self->lessons)));)
    gtk_flow_box_remove(self->lessons, card);
  for (int i = 0; i < course->lessons.len; i++) {
    const LsLesson *lesson = course->lessons.items[i];
    LsProgress progress = ls_progress_read(arena, ls_progress_path(arena, course, lesson), NULL);
    gtk_flow_box_append(self->lessons, new_card(lesson, i + 1, progress));
    n_finished += progress.is_finished;
    n_begun += progress.is_finished || is_begun(progress);
    next = next || progress.is_finished ? next : lesson;
  }
  gtk_progress_bar_set_fraction(self->bar, n_finished / (double)MAX(course->lessons.len, 1));
  gtk_progress_bar_set_text(self->bar,
                            ls_format(arena, "%d of %d finished", n_finished, course->lessons.len));
  gtk_widget_set_visible(GTK_WIDGET(self->go_on), next != NULL);
  gtk_button_set_label(self->go_on, n_begun > 0 ? "_Continue" : "_Begin");
  if (next)
    aim_at(self->go_on, next);
}

void ls_course_page_show(LsCoursePage *self, LsCourse *course) {
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(LsCourse) last G_GNUC_UNUSED = self->course; /* it may be @course */
  self->course = ls_course_ref(course);
  g_autofree char *folder = course->folder ? g_filename_display_name(course->folder) : NULL;
  gtk_label_set_text(self->title, course->title);
  gtk_label_set_text(self->subtitle,
                     folder ? folder
                            : "Each lesson is a few minutes’ reading and a script to improve. "
                              "You need only a little Python.");
  gtk_widget_set_visible(self->built_in, folder != NULL);
  gtk_widget_set_visible(self->faults_box, course->faults.len > 0);
  g_autofree char *faults = ls_message_markup(ls_strings_join(arena, course->faults, "\n"));
  gtk_label_set_markup(self->faults, faults);
  list_lessons(self, arena);
  if (!gtk_widget_get_visible(GTK_WIDGET(self->go_on)) ||
      !gtk_widget_grab_focus(GTK_WIDGET(self->go_on)))
    gtk_widget_child_focus(GTK_WIDGET(self), GTK_DIR_TAB_FORWARD);
}

LsCourse *ls_course_page_get_course(LsCoursePage *self) {
  return self->course;
}

static void ls_course_page_finalize(GObject *object) {
  g_clear_pointer(&LS_COURSE_PAGE(object)->course, ls_course_unref);
  G_OBJECT_CLASS(ls_course_page_parent_class)->finalize(object);
}

static void ls_course_page_class_init(LsCoursePageClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->finalize = ls_course_page_finalize;
  gtk_widget_class_set_template_from_resource(widget_class, LS_RESOURCE("course/course-page.ui"));
  gtk_widget_class_bind_template_child(widget_class, LsCoursePage, title);
  gtk_widget_class_bind_template_child(widget_class, LsCoursePage, subtitle);
  gtk_widget_class_bind_template_child(widget_class, LsCoursePage, faults);
  gtk_widget_class_bind_template_child(widget_class, LsCoursePage, bar);
  gtk_widget_class_bind_template_child(widget_class, LsCoursePage, go_on);
  gtk_widget_class_bind_template_child(widget_class, LsCoursePage, faults_box);
  gtk_widget_class_bind_template_child(widget_class, LsCoursePage, built_in);
  gtk_widget_class_bind_template_child(widget_class, LsCoursePage, lessons);
}

static void ls_course_page_init(LsCoursePage *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
