/* The pane beside the script during a lesson: its text, hints and solution, and the checklist of
 * its goals. It is hidden outside lessons. */
#pragma once

#include "app/gui/course/tutor.h"

#include <adwaita.h>

#define LS_TYPE_LESSON_PANE (ls_lesson_pane_get_type())
G_DECLARE_FINAL_TYPE(LsLessonPane, ls_lesson_pane, LS, LESSON_PANE, AdwBin)

void ls_lesson_pane_bind(LsLessonPane *self, LsTutor *tutor);
