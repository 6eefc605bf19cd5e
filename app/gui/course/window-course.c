/* The window's ways into the course, and from one lesson to the next. */
#include "app/gui/chooser.h"
#include "app/gui/course/course-page.h"
#include "app/gui/course/lesson-pane.h"
#include "app/gui/support.h"
#include "app/gui/window/window-private.h"

/* A lesson's schedule is short, and its script wants the room. */
enum {
  STEPS_HEIGHT = 170,
  SIDEBAR_WIDTH = 440,
  LESSON_WIDTH = 370,
};

static LsCoursePage *course_page(LsWindow *self) {
  if (!adw_bin_get_child(self->course))
    adw_bin_set_child(self->course, g_object_new(LS_TYPE_COURSE_PAGE, NULL));
  return LS_COURSE_PAGE(adw_bin_get_child(self->course));
}

static void show_course(LsWindow *self, LsCourse *course) {
  GtkWidget *page = gtk_stack_get_visible_child(self->pages);
  if (page != GTK_WIDGET(self->course))
    self->page_before_course = page;
  ls_tutor_save(self->tutor);
  gtk_root_set_focus(GTK_ROOT(self), NULL);
  gtk_stack_set_visible_child(self->pages, GTK_WIDGET(self->course));
  gtk_widget_hide(self->switcher);
  ls_course_page_show(course_page(self), course);
}

static void make_lesson_pane(LsWindow *self) {
  if (gtk_paned_get_start_child(self->lesson_split))
    return;
  LsLessonPane *pane = g_object_new(LS_TYPE_LESSON_PANE, NULL);
  ls_lesson_pane_bind(pane, self->tutor);
  gtk_paned_set_start_child(self->lesson_split, GTK_WIDGET(pane));
}

static void begin(LsWindow *self, LsCourse *course) {
  const LsLesson *lesson = course ? ls_course_find(course, self->departure.name) : NULL;
  if (!lesson)
    return;
  make_lesson_pane(self);
  ls_window_show_loading(self);
  ls_tutor_begin(self->tutor, course, lesson);
}

static void begin_built_in(LsWindow *self) {
  begin(self, ls_built_in_course());
}

static void begin_listed(LsWindow *self) {
  begin(self, ls_course_page_get_course(course_page(self)));
}

static void begin_neighbour(LsWindow *self) {
  begin(self, ls_tutor_get_course(self->tutor));
}

gboolean ls_window_open_course(LsWindow *self, const char *folder, const char *lesson,
                               GError **error) {
  g_autoptr(LsCourse) course =
      folder ? ls_course_open(folder, error) : ls_course_ref(ls_built_in_course());
  if (!course)
    return FALSE;
  if (lesson && !ls_course_find(course, lesson)) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                "there is no lesson `%s`; `loopscope course` lists them", lesson);
    return FALSE;
  }
  show_course(self, course);
  if (lesson)
    ls_window_request_departure(self, begin_listed, lesson, NULL);
  return TRUE;
}

static void open_chosen(void *owner, const char *folder) {
  g_autoptr(GError) error = NULL;
  if (folder && !ls_window_open_course(owner, folder, NULL, &error))
    ls_toast(GTK_WIDGET(LS_WINDOW(owner)->pages), error->message);
}

static void activate_open_course(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                                 GVariant *parameter G_GNUC_UNUSED) {
  ls_choose_folder(widget, "Open a Folder of Lessons", open_chosen);
}

/* A teacher's folder is read again, since its lessons may be being written. */
static void activate_course(GtkWidget *widget, const char *action,
                            GVariant *parameter G_GNUC_UNUSED) {
  LsWindow *self = LS_WINDOW(widget);
  LsCourse *course = g_str_equal(action, "win.course") ? ls_tutor_get_course(self->tutor) : NULL;
  if (course && course->folder)
    open_chosen(self, course->folder);
  else
    show_course(self, ls_built_in_course());
}

static void activate_leave_course(GtkWidget *widget, const char *action G_GNUC_UNUSED,
                                  GVariant *parameter G_GNUC_UNUSED) {
  LsWindow *self = LS_WINDOW(widget);
  gtk_root_set_focus(GTK_ROOT(self), NULL);
  gtk_stack_set_visible_child(self->pages, self->page_before_course);
  gtk_widget_set_visible(self->switcher,
                         gtk_widget_is_ancestor(GTK_WIDGET(self->views), self->page_before_course));
  gtk_widget_child_focus(self->page_before_course, GTK_DIR_TAB_FORWARD);
}

static void activate_lesson(GtkWidget *widget, const char *action, GVariant *name) {
  ls_window_request_departure(LS_WINDOW(widget),
                              g_str_equal(action, "win.lesson") ? begin_built_in : begin_listed,
                              g_variant_get_string(name, NULL), NULL);
}

/* From a diagnostic, which stays on view while the lesson gets a window of its own. */
static void activate_explain(GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *name) {
  LsWindow *other = ls_window_new(gtk_window_get_application(GTK_WINDOW(widget)));
  ls_window_use_memory(other, NULL);
  ls_window_open_course(other, NULL, g_variant_get_string(name, NULL), NULL);
  gtk_window_present(GTK_WINDOW(other));
}

static const LsLesson *neighbour(LsWindow *self, int offset) {
  const LsCourse *course = ls_tutor_get_course(self->tutor);
  int position = course ? ls_list_find(course->lessons, ls_tutor_get_lesson(self->tutor)) : -1;
  position += offset;
  return course && position >= 0 && position < course->lessons.len ? course->lessons.items[position]
                                                                   : NULL;
}

static void activate_neighbour(GtkWidget *widget, const char *action,
                               GVariant *parameter G_GNUC_UNUSED) {
  LsWindow *self = LS_WINDOW(widget);
  const LsLesson *lesson = neighbour(self, g_str_equal(action, "win.next-lesson") ? 1 : -1);
  ls_window_request_departure(self, begin_neighbour, lesson->name, NULL);
}

static void activate_replace(GtkWidget *widget, const char *action,
                             GVariant *parameter G_GNUC_UNUSED) {
  LsWindow *self = LS_WINDOW(widget);
  const LsLesson *lesson = ls_tutor_get_lesson(self->tutor);
  gboolean restarts = g_str_equal(action, "win.restart-lesson");
  ls_tutor_replace_script(self->tutor, restarts ? lesson->start.text : lesson->solution.text);
  ls_script_pane_focus_end(self->script_pane);
  ls_toast(GTK_WIDGET(self->pages), "Ctrl+Z brings your own script back.");
}

static void enable_actions(LsWindow *self) {
  GtkWidget *widget = GTK_WIDGET(self);
  gboolean in_lesson = ls_tutor_get_lesson(self->tutor) != NULL;
  gtk_widget_action_set_enabled(widget, "win.explain", !in_lesson);
  gtk_widget_action_set_enabled(widget, "win.restart-lesson", in_lesson);
  gtk_widget_action_set_enabled(widget, "win.take-solution", in_lesson);
  gtk_widget_action_set_enabled(widget, "win.previous-lesson", neighbour(self, -1) != NULL);
  gtk_widget_action_set_enabled(widget, "win.next-lesson", neighbour(self, 1) != NULL);
}

static void arrange_panes(LsWindow *self, gboolean for_lesson) {
  if (for_lesson == (self->usual_steps_height > 0))
    return;
  int height = gtk_paned_get_position(self->steps_split);
  int width = gtk_paned_get_position(self->sidebar_split);
  if (for_lesson) {
    self->usual_steps_height = MAX(height, 1);
    self->usual_sidebar_width = width;
  }
  gtk_paned_set_position(self->steps_split, for_lesson ? STEPS_HEIGHT : self->usual_steps_height);
  gtk_paned_set_position(self->sidebar_split,
                         for_lesson ? SIDEBAR_WIDTH : self->usual_sidebar_width);
  ls_diff_view_set_side_by_side(self->diff_view, !for_lesson);
  if (!for_lesson)
    self->usual_steps_height = self->usual_sidebar_width = 0;
}

static void widen(GtkPaned *paned, int width) {
  gtk_paned_set_position(paned, MAX(gtk_paned_get_position(paned), width));
}

/* A view that needs much room pushes the dividers aside, and they do not come back
 * by themselves. */
static void on_view_changed(LsWindow *self) {
  if (!ls_tutor_get_lesson(self->tutor))
    return;
  widen(self->lesson_split, LESSON_WIDTH);
  widen(self->sidebar_split, SIDEBAR_WIDTH);
}

static void on_lesson_changed(LsWindow *self) {
  const LsLesson *lesson = ls_tutor_get_lesson(self->tutor);
  enable_actions(self);
  arrange_panes(self, lesson != NULL);
  if (!lesson)
    return;
  if (lesson->machine) {
    ls_explorer_set_machine(ls_window_get_explorer(self), lesson->machine->name, NULL);
    ls_explorer_set_compiling(ls_window_get_explorer(self), TRUE);
  }
  if (!lesson->view || !ls_window_show_view(self, lesson->view))
    ls_window_show_view(self, "diff");
  ls_script_pane_focus_end(self->script_pane);
}

static void on_failed(LsWindow *self, const char *message) {
  ls_toast(GTK_WIDGET(self->pages), message);
}

void ls_window_class_init_course(GtkWidgetClass *widget_class) {
  static const struct {
    const char *name, *parameter_type;
    GtkWidgetActionActivateFunc activate;
  } actions[] = {
      {"win.course", NULL, activate_course},
      {"win.built-in-course", NULL, activate_course},
      {"win.open-course", NULL, activate_open_course},
      {"win.leave-course", NULL, activate_leave_course},
      {"win.lesson", "s", activate_lesson},
      {"win.listed-lesson", "s", activate_lesson},
      {"win.explain", "s", activate_explain},
      {"win.previous-lesson", NULL, activate_neighbour},
      {"win.next-lesson", NULL, activate_neighbour},
      {"win.restart-lesson", NULL, activate_replace},
      {"win.take-solution", NULL, activate_replace},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
    gtk_widget_class_install_action(widget_class, actions[i].name, actions[i].parameter_type,
                                    actions[i].activate);
  gtk_widget_class_bind_template_child(widget_class, LsWindow, course);
  gtk_widget_class_bind_template_child(widget_class, LsWindow, lesson_split);
  gtk_widget_class_bind_template_child(widget_class, LsWindow, lessons_menu);
}

/* It comes after the window's own handler of "opened", which moves the focus. */
void ls_window_init_course(LsWindow *self) {
  self->tutor = ls_tutor_new(self->document);
  ls_watch(self->tutor, "lesson-changed", on_lesson_changed, self);
  ls_watch(self->tutor, "failed", on_failed, self);
  ls_watch(self->views, "notify::visible-child", on_view_changed, self);
  enable_actions(self);
}

void ls_window_list_lessons(LsWindow *self) {
  LS_EACH (lesson, ls_built_in_course()->lessons)
    ls_menu_append_plain(self->lessons_menu, lesson->title, "win.lesson",
                         g_variant_new_string(lesson->name));
}
