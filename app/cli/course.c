/* `loopscope course`: listing, reading, grading and checking lessons. */
#include "app/cli/commands.h"
#include "app/course/grade.h"
#include "app/course/progress.h"
#include "app/course/review.h"
#include "ir/load/decode.h"
#include "ir/text/amounts.h"

#include <string.h>

typedef struct {
  char *lesson, *answer;
  gboolean check, start, solution, hints;
} Request;

static void print_faults(LsTerminal *terminal, LsStrings faults) {
  LS_EACH (fault, faults)
    ls_terminal_prose(terminal, LS_STYLE_PLAIN, 2, fault);
}

static void list_lessons(LsCli *cli, const LsCourse *course) {
  int width = 0, number = 0;
  LS_EACH (lesson, course->lessons)
    width = MAX(width, ls_terminal_columns(lesson->name, -1));
  LS_EACH (lesson, course->lessons) {
    const char *path = ls_progress_path(cli->arena, course, lesson);
    LsProgress progress = ls_progress_read(cli->arena, path, NULL);
    const char *state = progress.is_finished ? "finished" : progress.text ? "begun" : "";
    ls_terminal_print(&cli->out, LS_STYLE_BOLD, "%2d  %s", ++number, lesson->name);
    ls_terminal_repeat(&cli->out, LS_STYLE_PLAIN, ' ',
                       width - ls_terminal_columns(lesson->name, -1));
    ls_terminal_print(&cli->out, LS_STYLE_GREEN, "  %-8s  ", state);
    ls_terminal_write(&cli->out, LS_STYLE_PLAIN, lesson->title, -1);
    ls_terminal_newline(&cli->out);
  }
}

static LsExit check_lessons(LsCli *cli, const LsCourse *course, const LsLesson *only) {
  print_faults(&cli->out, course->faults);
  int n_checked = course->faults.len, n_faulty = course->faults.len;
  LS_EACH (lesson, course->lessons) {
    if (only && lesson != only)
      continue;
    LsStrings faults = ls_lesson_review(cli->arena, lesson);
    print_faults(&cli->out, faults);
    n_checked++;
    n_faulty += faults.len > 0;
  }
  ls_terminal_print(&cli->out, LS_STYLE_BOLD | (n_faulty ? LS_STYLE_RED : LS_STYLE_GREEN),
                    "%d of %s %s sound", n_checked - n_faulty,
                    ls_counted(cli->arena, n_checked, "lesson"), n_checked == 1 ? "is" : "are");
  ls_terminal_newline(&cli->out);
  return n_faulty > 0 ? LS_EXIT_ERRORS : LS_EXIT_OK;
}

static void print_item(LsCli *cli, LsStyle style, const char *marker, LsRuns runs) {
  ls_terminal_print(&cli->out, style, "%s ", marker);
  ls_terminal_prose(&cli->out, LS_STYLE_PLAIN, ls_terminal_columns(marker, -1) + 1,
                    ls_runs_text(cli->arena, runs));
}

/* Pictures are left to the window. */
static void print_prose(LsCli *cli, LsProse prose) {
  LsPassageKind last = LS_PASSAGE_PARAGRAPH;
  LS_EACH (passage, prose) {
    if (passage.kind == LS_PASSAGE_FIGURE)
      continue;
    if (passage.kind != LS_PASSAGE_ITEM || last != LS_PASSAGE_ITEM)
      ls_terminal_newline(&cli->out);
    last = passage.kind;
    if (passage.kind == LS_PASSAGE_ITEM)
      print_item(cli, LS_STYLE_PLAIN, passage.marker, passage.runs);
    else if (passage.kind == LS_PASSAGE_CODE)
      ls_terminal_lines(&cli->out, 4, passage.runs.items[0].text);
    else
      ls_terminal_prose(&cli->out, last == LS_PASSAGE_HEADING ? LS_STYLE_BOLD : LS_STYLE_PLAIN, 0,
                        ls_runs_text(cli->arena, passage.runs));
  }
}

static void print_heading(LsCli *cli, const char *heading) {
  if (cli->out.text->len > 0)
    ls_terminal_newline(&cli->out);
  ls_terminal_prose(&cli->out, LS_STYLE_BOLD, 0, heading);
}

static void print_lesson(LsCli *cli, const LsLesson *lesson) {
  print_heading(cli, lesson->title);
  print_prose(cli, lesson->text);
  print_heading(cli, "Goals\n");
  LS_EACH (goal, lesson->goals)
    print_item(cli, LS_STYLE_PLAIN, "[ ]", goal.text);
}

static void print_hints(LsCli *cli, const LsLesson *lesson) {
  for (int i = 0; i < lesson->hints.len; i++) {
    print_heading(cli, ls_format(cli->arena, "Hint %d", i + 1));
    print_prose(cli, lesson->hints.items[i]);
  }
}

static LsExit grade_answer(LsCli *cli, const LsLesson *lesson, const char *path) {
  g_autoptr(GError) error = NULL;
  const LsSource *answer = ls_read_source(cli->arena, path, NULL, &error);
  if (!answer)
    return ls_cli_fail(cli, "%s", error->message);
  g_autoptr(LsGrader) grader = ls_grader_new(lesson);
  LsGrade grade = ls_grade(grader, cli->arena, answer->text, NULL);
  LS_EACH (mark, grade.marks) {
    print_item(cli, mark.is_met ? LS_STYLE_GREEN : LS_STYLE_RED, mark.is_met ? "[x]" : "[ ]",
               mark.goal);
    if (!mark.account)
      continue;
    ls_terminal_repeat(&cli->out, LS_STYLE_PLAIN, ' ', 4);
    ls_terminal_prose(&cli->out, LS_STYLE_DIM, 4, mark.account);
  }
  if (grade.passes)
    print_prose(cli, lesson->afterwards);
  return grade.passes ? LS_EXIT_OK : LS_EXIT_ERRORS;
}

static LsExit serve(LsCli *cli, const LsCourse *course, const Request *request) {
  const LsLesson *lesson = request->lesson ? ls_course_find(course, request->lesson) : NULL;
  int n_uses = request->start + request->solution + request->hints + (request->answer != NULL);
  if (n_uses + request->check > 1)
    return ls_cli_fail(cli, "give only one of --start, --hints, --solution, --answer and --check");
  if (n_uses > 0 && !request->lesson)
    return ls_cli_fail(cli, "name the lesson with --lesson");
  if (request->check && (lesson || !request->lesson))
    return check_lessons(cli, course, lesson);

  print_faults(&cli->err, course->faults);
  if (request->lesson && !lesson)
    return ls_cli_fail(cli, "there is no lesson `%s`; without --lesson they are listed",
                       request->lesson);
  if (request->answer)
    return grade_answer(cli, lesson, request->answer);
  if (!lesson)
    list_lessons(cli, course);
  else if (request->start || request->solution)
    ls_terminal_lines(&cli->out, 0, request->start ? lesson->start.text : lesson->solution.text);
  else if (request->hints)
    print_hints(cli, lesson);
  else
    print_lesson(cli, lesson);
  return !lesson && course->faults.len > 0 ? LS_EXIT_ERRORS : LS_EXIT_OK;
}

static LsExit open_course(LsCli *cli, const Request *request) {
  g_autoptr(GError) error = NULL;
  g_autoptr(LsCourse) course = cli->operands.len > 0
                                   ? ls_course_open(cli->operands.items[0], &error)
                                   : ls_course_new_built_in();
  return course ? serve(cli, course, request) : ls_cli_fail(cli, "%s", error->message);
}

LsExit ls_command_course(LsCli *cli) {
  Request request = {0};
  const GOptionEntry options[] = {
      {"lesson", 0, 0, G_OPTION_ARG_STRING, &request.lesson, "Print this lesson", "NAME|NUMBER"},
      {"start", 0, 0, G_OPTION_ARG_NONE, &request.start, "Print its starting script", NULL},
      {"hints", 0, 0, G_OPTION_ARG_NONE, &request.hints, "Print its hints", NULL},
      {"solution", 0, 0, G_OPTION_ARG_NONE, &request.solution, "Print its solution", NULL},
      {"answer", 0, 0, G_OPTION_ARG_FILENAME, &request.answer, "Hold a script against its goals",
       "FILE"},
      {"check", 0, 0, G_OPTION_ARG_NONE, &request.check, "Check the lessons, for their author",
       NULL},
      G_OPTION_ENTRY_NULL,
  };
  LsExit status = ls_cli_parse(cli, 0, options, 0, 1) ? open_course(cli, &request) : LS_EXIT_USAGE;
  g_free(request.lesson);
  g_free(request.answer);
  return status;
}
