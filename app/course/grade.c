#include "app/course/grade.h"

#include "ir/compile/compile.h"
#include "ir/load/load.h"
#include "ir/verify/report.h"
#include "ir/verify/verify.h"

#include <stdlib.h>
#include <string.h>

struct LsGrader {
  const LsLesson *lesson;
  LsArena *arena;
  LsSolver *solver;
  LsSpecimen solution;  /* without a timeline until it is needed */
  LsAnalysis *analysis; /* of its function, if it has one */
};

LsTimeline *ls_lesson_load(LsArena *arena, const LsLesson *lesson, const char *text,
                           GCancellable *cancellable) {
  LsTimeline *timeline = ls_load_text(lesson->script_name, text, -1,
                                      &(LsLoadOptions){.cancellable = cancellable}, NULL);
  if (!timeline)
    return NULL;
  if (lesson->machine && ls_timeline_count(timeline, LS_SEVERITY_ERROR) == 0)
    ls_timeline_compile(timeline, (LsCompileOptions){lesson->machine, .cancellable = cancellable});
  return ls_arena_adopt(arena, timeline, (GDestroyNotify)ls_timeline_unref);
}

LsGrader *ls_grader_new(const LsLesson *lesson) {
  LsGrader *grader = g_new(LsGrader, 1);
  *grader = (LsGrader){lesson, ls_arena_new(), ls_solver_new()};
  return grader;
}

void ls_grader_free(LsGrader *grader) {
  g_clear_pointer(&grader->analysis, ls_analysis_free);
  ls_solver_free(grader->solver);
  ls_arena_free(grader->arena);
  g_free(grader);
}

/* It cannot be cancelled, since its result is kept. */
static void study_solution(LsGrader *self) {
  if (self->solution.timeline)
    return;
  const LsTimeline *timeline =
      ls_lesson_load(self->arena, self->lesson, self->lesson->solution.text, NULL);
  if (timeline)
    self->solution = ls_specimen_of(self->arena, timeline, NULL);
  if (self->solution.func)
    self->analysis = ls_analysis_new(self->solver, self->solution.func, NULL);
}

static LsMark standing_goal(LsArena *arena, const char *text, const char *obstacle) {
  LsMark mark = {.is_met = !obstacle, .account = obstacle};
  ls_list_push(arena, &mark.goal, (LsRun){text});
  return mark;
}

static const char *first_fault(const LsSpecimen *answer, const LsAnalysis *analysis) {
  LsArena *arena = answer->arena;
  LS_EACH (diag, answer->timeline->diagnostics) {
    if (diag->severity != LS_SEVERITY_ERROR)
      continue;
    int line = ls_span_position(diag->span).line;
    return line ? ls_format(arena, "line %d: %s", line, diag->message)
                : ls_strdup(arena, diag->message);
  }
  LsFaults faults = analysis ? ls_analysis_faults(analysis) : (LsFaults){0};
  return faults.len > 0 ? ls_report_fault(arena, &faults.items[0], (LsSpan){0})->message : NULL;
}

static const char *describe_operator(LsArena *arena, const LsOpNode *node) {
  LS_EACH (attr, node->attrs)
    if (g_str_equal(attr.key, "source"))
      return ls_format(arena, "`%s` of `%s`", node->type, attr.value);
  return ls_format(arena, "`%s`", node->type);
}

/* Operators cannot be run, so two graphs are the same if they have the same ones, in any order. */
static LsStrings list_operators(LsArena *arena, const LsOpGraph *graph) {
  LsStrings operators = {0};
  LS_EACH (node, graph->nodes)
    if (node.role == LS_OP_COMPUTE)
      ls_list_push(arena, &operators, describe_operator(arena, &node));
  ls_strings_sort(operators);
  return operators;
}

static const char *compare_graphs(LsArena *arena, const LsOpGraph *wanted, const LsOpGraph *graph) {
  LsStrings a = list_operators(arena, wanted), b = list_operators(arena, graph);
  for (int i = 0; i < MAX(a.len, b.len); i++) {
    int order = i == a.len ? 1 : i == b.len ? -1 : strcmp(a.items[i], b.items[i]);
    if (order < 0)
      return ls_format(arena, "a call of %s is missing", a.items[i]);
    if (order > 0)
      return ls_format(arena, "there is one call of %s too many", b.items[i]);
  }
  return NULL;
}

static const char *first_difference(LsGrader *self, const LsSpecimen *answer,
                                    const LsAnalysis *analysis) {
  study_solution(self);
  if (self->solution.graph && answer->graph)
    return compare_graphs(answer->arena, self->solution.graph, answer->graph);
  if (!self->solution.graph && !self->analysis)
    return "the lesson's solution has no program to compare with";
  if (!analysis || !self->analysis)
    return "there is no program yet";
  LsJudgement judgement = ls_analyses_judge(answer->arena, self->analysis, analysis, NULL,
                                            (LsSpan){0}, answer->cancellable);
  return judgement.verdict <= LS_VERDICT_TESTED ? NULL : judgement.reason;
}

LsGrade ls_grade(LsGrader *grader, LsArena *arena, const char *text, GCancellable *cancellable) {
  const LsTimeline *timeline = ls_lesson_load(arena, grader->lesson, text, cancellable);
  g_autoptr(LsTimeline) nothing = ls_timeline_new("");
  LsSpecimen answer = ls_specimen_of(arena, timeline ? timeline : nothing, cancellable);
  LsGrade grade = {.passes = TRUE};
  LS_EACH (goal, grader->lesson->goals) {
    LsMark mark = {goal.text};
    mark.is_met = ls_conditions_hold(goal.conditions, &answer, &mark.account);
    ls_list_push(arena, &grade.marks, mark);
  }

  g_autoptr(LsAnalysis) analysis =
      answer.func ? ls_analysis_new(grader->solver, answer.func, cancellable) : NULL;
  const char *fault = timeline ? first_fault(&answer, analysis) : "the script is empty";
  const char *difference = first_difference(grader, &answer, analysis);
  ls_list_push(arena, &grade.marks, standing_goal(arena, "The script has no errors.", fault));
  ls_list_push(arena, &grade.marks,
               standing_goal(arena, "It computes what it should.", difference));
  LS_EACH (mark, grade.marks)
    grade.passes &= mark.is_met;
  return grade;
}
