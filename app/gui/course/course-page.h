/* The page that lists a course's lessons, with the learner's progress. */
#pragma once

#include "app/course/course.h"

#include <adwaita.h>

#define LS_TYPE_COURSE_PAGE (ls_course_page_get_type())
G_DECLARE_FINAL_TYPE(LsCoursePage, ls_course_page, LS, COURSE_PAGE, AdwBin)

/* Reads the progress afresh, and puts the focus on the button that goes on with the course. */
void ls_course_page_show(LsCoursePage *self, LsCourse *course);

/* NULL until one has been shown. */
LsCourse *ls_course_page_get_course(LsCoursePage *self);
