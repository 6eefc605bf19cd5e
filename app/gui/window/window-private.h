/* What the files of the window share. */
#pragma once

#include "app/gui/author/workbench.h"
#include "app/gui/course/tutor.h"
#include "app/gui/diff/diff-view.h"
#include "app/gui/job.h"
#include "app/gui/memory/recovery-bar.h"
#include "app/gui/problems/problems.h"
#include "app/gui/script-pane.h"
#include "app/gui/steps/step-list.h"
#include "app/gui/tiles/explorer.h"
#include "app/gui/window/status-bar.h"
#include "app/gui/window/window.h"

/* What the user asked for that would discard the edits. */
typedef struct {
  void (*proceed)(LsWindow *self); /* NULL if nothing is waiting */
  char *name, *trace;
} LsDeparture;

struct _LsWindow {
  AdwApplicationWindow parent_instance;
  AdwWindowTitle *title;
  GtkWidget *switcher, *save_button;
  GMenu *examples_menu, *recent_menu;
  GMenuModel *main_menu, *open_menu, *commands_menu;
  GtkMenuButton *commands_button;
  LsRecoveryBar *recovery_bar;
  GtkPaned *lesson_split, *sidebar_split, *steps_split;
  LsWorkbench *workbench;
  GtkStack *pages;
  AdwBin *welcome, *course; /* empty until they are shown */
  AdwStatusPage *failure;
  GtkRevealer *banner;
  GtkLabel *banner_text;
  GtkWidget *banner_buttons;
  AdwViewStack *views;
  LsStepList *step_list;
  LsScriptPane *script_pane;
  LsDiffView *diff_view; /* the first view, which is always there */
  LsProblems *problems;
  LsStatusBar *status_bar;
  GMenu *lessons_menu;

  LsDocument *document;
  LsBrowser *browser;
  LsExplorer *explorer;
  LsScript *script;
  LsDeparture departure;
  GStrv recent_paths;    /* or NULL */
  int shown_problem;     /* the one that F8 last went to, or -1 */
  gboolean had_problems; /* errors or warnings, when the diagnostics last changed */

  LsTutor *tutor;
  GtkWidget *page_before_course;
  int usual_sidebar_width, usual_steps_height; /* while a lesson has changed them; else 0 */
  LsJob reporting;
  AdwToast *report_toast;
};

/* window-files.c: opening, saving and closing. */
void ls_window_class_init_files(GtkWidgetClass *widget_class);
void ls_window_init_files(LsWindow *self);
void ls_window_clear_departure(LsWindow *self);
void ls_window_show_loading(LsWindow *self);

/* Runs @proceed, which finds copies of @name and @trace in the departure, unless the user would
 * rather keep the edits. */
void ls_window_request_departure(LsWindow *self, void (*proceed)(LsWindow *), const char *name,
                                 const char *trace);

/* window-pages.c: the welcome page and the menus. */
void ls_window_class_init_pages(GtkWidgetClass *widget_class);
void ls_window_init_pages(LsWindow *self);
void ls_window_renew_welcome(LsWindow *self); /* for other recent paths */

/* window-views.c: the table of views. */
void ls_window_init_views(LsWindow *self);

/* window-actions.c: moving between steps, views and problems, and fixing them. */
void ls_window_class_init_actions(GtkWidgetClass *widget_class);
void ls_window_init_actions(LsWindow *self);

/* author/window-commands.c: the palette, and the actions that write calls. */
void ls_window_class_init_commands(GtkWidgetClass *widget_class);
void ls_window_init_commands(LsWindow *self);

/* course/window-course.c: the list of lessons, and moving between them. */
void ls_window_class_init_course(GtkWidgetClass *widget_class);
void ls_window_init_course(LsWindow *self);
void ls_window_list_lessons(LsWindow *self);

/* window-report.c: exporting a report. */
void ls_window_class_init_report(GtkWidgetClass *widget_class);
void ls_window_init_report(LsWindow *self);
void ls_window_stop_report(LsWindow *self);

/* browse/window-browsing.c: folders, comparisons and pasted text. */
void ls_window_class_init_browsing(GtkWidgetClass *widget_class);
void ls_window_init_browsing(LsWindow *self);
