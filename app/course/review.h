/* Checking a lesson for its author. */
#pragma once

#include "app/course/lesson.h"

/* Its faults, each as "PATH:LINE: cause": a start or a wrong answer that passes, a solution or a
 * right answer that does not, a goal that no script here misses, a picture that cannot be drawn. */
LsStrings ls_lesson_review(LsArena *arena, const LsLesson *lesson);
