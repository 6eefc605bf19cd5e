/* A window's tutor knows the lesson that the script belongs to, how the script fares against
 * the goals, and the learner's progress, which is saved as it is made.
 *
 * Signals:
 *   lesson-changed      progress-changed and graded follow it
 *   progress-changed    hints, the solution, or being finished
 *   graded
 *   failed              with a message, when progress cannot be read or saved */
#pragma once

#include "app/course/grade.h"
#include "app/course/progress.h"
#include "app/gui/document/document.h"

#define LS_TYPE_TUTOR (ls_tutor_get_type())
G_DECLARE_FINAL_TYPE(LsTutor, ls_tutor, LS, TUTOR, GObject)

LsTutor *ls_tutor_new(LsDocument *document);
LsDocument *ls_tutor_get_document(LsTutor *self);

/* Opens the learner's script for @lesson, whatever edits the window has. The lesson lasts until
 * another input is opened. */
void ls_tutor_begin(LsTutor *self, LsCourse *course, const LsLesson *lesson);

/* Saves what is not saved yet. If that fails, the script counts as modified. */
void ls_tutor_save(LsTutor *self);

/* Both are NULL outside a lesson. */
LsCourse *ls_tutor_get_course(LsTutor *self);
const LsLesson *ls_tutor_get_lesson(LsTutor *self);

/* Without its text. */
LsProgress ls_tutor_get_progress(LsTutor *self);

/* NULL until the first script has been graded. */
const LsGrade *ls_tutor_get_grade(LsTutor *self);

/* The next hint, and after the last one the solution. */
void ls_tutor_ask_for_help(LsTutor *self);

/* Replaces the script by @text, as one step of the undo history. */
void ls_tutor_replace_script(LsTutor *self, const char *text);

/* The one instance, which is never freed. */
LsCourse *ls_built_in_course(void);
