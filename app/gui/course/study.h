/* A window's study of a course: the lesson that its script belongs to, how the script fares against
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
#include "app/gui/document.h"

#define LS_TYPE_STUDY (ls_study_get_type())
G_DECLARE_FINAL_TYPE(LsStudy, ls_study, LS, STUDY, GObject)

LsStudy *ls_study_new(LsDocument *document);
LsDocument *ls_study_get_document(LsStudy *self);

/* Opens the learner's script for @lesson, whatever edits the window has. The lesson lasts until
 * another input is opened. */
void ls_study_begin(LsStudy *self, LsCourse *course, const LsLesson *lesson);

/* Saves what is not saved yet. If that fails, the script counts as modified. */
void ls_study_save(LsStudy *self);

/* Both are NULL outside a lesson. */
LsCourse *ls_study_get_course(LsStudy *self);
const LsLesson *ls_study_get_lesson(LsStudy *self);

/* Without its text. */
LsProgress ls_study_get_progress(LsStudy *self);

/* NULL until the first script has been graded. */
const LsGrade *ls_study_get_grade(LsStudy *self);

/* The next hint, and after the last one the solution. */
void ls_study_ask_for_help(LsStudy *self);

/* Replaces the script by @text, as one step of the undo history. */
void ls_study_replace_script(LsStudy *self, const char *text);

/* The one instance, which is never freed. */
LsCourse *ls_built_in_course(void);
