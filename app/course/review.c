#include "app/course/review.h"

#include "app/course/figure.h"
#include "app/course/grade.h"

typedef struct {
  LsArena *arena;
  const LsLesson *lesson;
  LsGrader *grader;
  gboolean *is_missed; /* for each goal, by some script */
  LsStrings faults;
} Review;

static void add_fault(Review *self, int line, const char *cause) {
  ls_list_push(self->arena, &self->faults,
               ls_format(self->arena, "%s:%d: %s", self->lesson->path, line, cause));
}

static void expect_pass(Review *self, LsAnswer answer, const char *what) {
  LsArena *arena = self->arena;
  LsGrade grade = ls_grade(self->grader, arena, answer.text, NULL);
  LS_EACH (mark, grade.marks)
    if (!mark.is_met)
      add_fault(self, answer.line,
                ls_format(arena, "%s misses the goal “%s” (%s)", what,
                          ls_runs_text(arena, mark.goal), mark.account));
}

static void expect_failure(Review *self, LsAnswer answer, const char *what) {
  LsGrade grade = ls_grade(self->grader, self->arena, answer.text, NULL);
  if (grade.passes)
    add_fault(self, answer.line, ls_format(self->arena, "%s meets every goal", what));
  for (int i = 0; i < self->lesson->goals.len; i++)
    self->is_missed[i] |= !grade.marks.items[i].is_met;
}

/* The learner's script ought to end up like the solution. */
static void check_figures(Review *self, LsProse prose) {
  const LsLesson *lesson = self->lesson;
  LS_EACH (passage, prose) {
    const LsFigure *figure = passage.figure;
    if (!figure)
      continue;
    LsAnswer subject = figure->subject == LS_SUBJECT_START ? lesson->start : lesson->solution;
    const LsTimeline *timeline = ls_lesson_load(self->arena, lesson, subject.text, NULL);
    LsFigureDrawing drawing = ls_figure_draw(self->arena, figure, timeline);
    if (drawing.obstacle)
      add_fault(self, figure->line,
                ls_format(self->arena, "this picture cannot be drawn: %s", drawing.obstacle));
  }
}

LsStrings ls_lesson_review(LsArena *arena, const LsLesson *lesson) {
  g_autoptr(LsGrader) grader = ls_grader_new(lesson);
  Review self = {arena, lesson, grader, ls_new_array(arena, gboolean, lesson->goals.len)};
  expect_failure(&self, lesson->start, "the start");
  expect_pass(&self, lesson->solution, "the solution");
  LS_EACH (answer, lesson->right)
    expect_pass(&self, answer, "this right answer");
  LS_EACH (answer, lesson->wrong)
    expect_failure(&self, answer, "this wrong answer");
  for (int i = 0; i < lesson->goals.len; i++)
    if (!self.is_missed[i])
      add_fault(&self, lesson->goals.items[i].line,
                "neither the start nor a wrong answer misses this goal, so nothing tests it");
  check_figures(&self, lesson->text);
  LS_EACH (hint, lesson->hints)
    check_figures(&self, hint);
  check_figures(&self, lesson->afterwards);
  return self.faults;
}
