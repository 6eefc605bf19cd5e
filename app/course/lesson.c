#include "app/course/lesson.h"

#include "app/course/reading.h"

#include <gio/gio.h>
#include <string.h>

typedef struct {
  LsLessonReader base;
  LsLesson *lesson;
  const char *program; /* what every script begins with */
  const char *ending;  /* of a script's file name */
} Reader;

typedef struct {
  const char *title;
  gboolean is_required;
  void (*read)(Reader *reader, cmark_node *node); /* each block under the heading */
} Section;

static void read_text(Reader *reader, cmark_node *node) {
  ls_read_passages(&reader->base, node, &reader->lesson->text);
}

static void read_afterwards(Reader *reader, cmark_node *node) {
  ls_read_passages(&reader->base, node, &reader->lesson->afterwards);
}

static gboolean expect_list(Reader *reader, cmark_node *node, const char *of_what) {
  gboolean is_list = cmark_node_get_type(node) == CMARK_NODE_LIST;
  if (!is_list)
    ls_reader_refuse(&reader->base, cmark_node_get_start_line(node), "expected a list of %s",
                     of_what);
  return is_list;
}

static void read_goal(Reader *reader, cmark_node *item) {
  LsArena *arena = reader->base.arena;
  LsGoal goal = {.line = cmark_node_get_start_line(item)};
  cmark_node *paragraph = cmark_node_first_child(item);
  if (cmark_node_get_type(paragraph) == CMARK_NODE_PARAGRAPH && !cmark_node_next(paragraph))
    goal.text = ls_read_runs(&reader->base, paragraph);
  if (goal.text.len < 2 || !ls_list_last(goal.text).is_code) {
    ls_reader_refuse(&reader->base, goal.line,
                     "a goal is a sentence and then a condition, such as `guards() == 0`");
    return;
  }
  const char *fault = ls_conditions_parse(arena, ls_list_last(goal.text).text, &goal.conditions);
  if (fault)
    ls_reader_refuse(&reader->base, goal.line, "%s", fault);
  goal.text.len--;
  while (goal.text.len > 1 && g_str_equal(ls_list_last(goal.text).text, " "))
    goal.text.len--;
  g_autofree char *end = g_strchomp(g_strdup(ls_list_last(goal.text).text));
  ls_list_last(goal.text).text = ls_strdup(arena, end);
  ls_list_push(arena, &reader->lesson->goals, goal);
}

static void read_goals(Reader *reader, cmark_node *node) {
  if (expect_list(reader, node, "goals"))
    LS_EACH_CHILD (item, node)
      read_goal(reader, item);
}

static void read_hints(Reader *reader, cmark_node *node) {
  if (!expect_list(reader, node, "hints"))
    return;
  LS_EACH_CHILD (item, node) {
    LsProse hint = {0};
    LS_EACH_CHILD (child, item)
      ls_read_passages(&reader->base, child, &hint);
    ls_list_push(reader->base.arena, &reader->lesson->hints, hint);
  }
}

/* Paragraphs between the blocks of code are remarks for whoever reads the file. */
static gboolean read_lines(Reader *reader, cmark_node *node, LsAnswer *answer) {
  if (cmark_node_get_type(node) != CMARK_NODE_CODE_BLOCK)
    return FALSE;
  int line = cmark_node_get_start_line(node);
  if (answer->text)
    ls_reader_refuse(&reader->base, line, "this section has its block of code on line %d already",
                     answer->line);
  if (g_str_equal(cmark_node_get_fence_info(node), "cpp"))
    reader->ending = "cpp";
  *answer = (LsAnswer){ls_strdup(reader->base.arena, cmark_node_get_literal(node)), line};
  return TRUE;
}

static void read_program(Reader *reader, cmark_node *node) {
  LsAnswer part = {0};
  if (read_lines(reader, node, &part))
    reader->program = ls_format(reader->base.arena, "%s%s", reader->program, part.text);
}

static void read_start(Reader *reader, cmark_node *node) {
  read_lines(reader, node, &reader->lesson->start);
}

static void read_solution(Reader *reader, cmark_node *node) {
  read_lines(reader, node, &reader->lesson->solution);
}

static void read_answer(Reader *reader, cmark_node *node, LsAnswers *answers) {
  LsAnswer answer = {0};
  if (read_lines(reader, node, &answer))
    ls_list_push(reader->base.arena, answers, answer);
}

static void read_right(Reader *reader, cmark_node *node) {
  read_answer(reader, node, &reader->lesson->right);
}

static void read_wrong(Reader *reader, cmark_node *node) {
  read_answer(reader, node, &reader->lesson->wrong);
}

static const Section sections[] = {
    {"Goals", TRUE, read_goals},
    {"Hints", FALSE, read_hints},
    {"Afterwards", FALSE, read_afterwards},
    {"Program", FALSE, read_program},
    {"Start", TRUE, read_start},
    {"Solution", TRUE, read_solution},
    {"Right answers", FALSE, read_right},
    {"Wrong answers", FALSE, read_wrong},
};

static const Section *find_section(Reader *reader, cmark_node *heading) {
  LsArena *arena = reader->base.arena;
  const char *title = ls_runs_text(arena, ls_read_runs(&reader->base, heading));
  LsStrings titles = {0};
  for (gsize i = 0; i < G_N_ELEMENTS(sections); i++) {
    if (g_ascii_strcasecmp(title, sections[i].title) == 0)
      return &sections[i];
    ls_list_push(arena, &titles, sections[i].title);
  }
  ls_reader_refuse(&reader->base, cmark_node_get_start_line(heading),
                   "`%s` is no section of a lesson; they are %s. A heading in the text takes `###`",
                   title, ls_strings_join(arena, titles, ", "));
  return NULL;
}

static void read_sections(Reader *reader, cmark_node *document) {
  const Section *section = NULL;
  gboolean seen[G_N_ELEMENTS(sections)] = {0};
  LS_EACH_CHILD (node, document) {
    if (cmark_node_get_type(node) != CMARK_NODE_HEADING || cmark_node_get_heading_level(node) > 2)
      (section ? section->read : read_text)(reader, node);
    else if ((section = find_section(reader, node)))
      seen[section - sections] = TRUE;
  }
  int last_line = cmark_node_get_end_line(document);
  for (gsize i = 0; i < G_N_ELEMENTS(sections); i++)
    if (sections[i].is_required && !seen[i])
      ls_reader_refuse(&reader->base, last_line, "`## %s` is missing", sections[i].title);
  if (!reader->lesson->start.text || !reader->lesson->solution.text)
    ls_reader_refuse(&reader->base, last_line, "`## %s` has no block of code",
                     reader->lesson->start.text ? "Solution" : "Start");
  if (reader->lesson->goals.len == 0)
    ls_reader_refuse(&reader->base, last_line, "`## Goals` lists none");
}

static gboolean names_a_code(const char *pattern) {
  int count;
  const LsCode *codes = ls_codes(&count);
  for (int i = 0; i < count; i++)
    if (g_pattern_match_simple(pattern, codes[i].name))
      return TRUE;
  return FALSE;
}

/* Before anything else, since a later format may have other keys. */
static void check_format(Reader *reader, const char *header) {
  g_autoptr(GRegex) pattern = g_regex_new("^format *: *(.*?) *$", G_REGEX_MULTILINE, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match(pattern, header, 0, &match))
    return;
  g_autofree char *format = g_match_info_fetch(match, 1);
  if (!g_str_equal(format, G_STRINGIFY(LS_LESSON_FORMAT)))
    ls_reader_refuse(&reader->base, 1,
                     "this lesson has format `%s`, and this release reads only %d", format,
                     LS_LESSON_FORMAT);
}

/* Only by name: a lesson must not make the program open other files. */
static const LsMachine *read_machine(Reader *reader, const LsLessonField *field) {
  LsArena *arena = reader->base.arena;
  if (!field->value)
    return NULL;
  LsStrings names = ls_machine_names(arena);
  if (ls_strings_contain(names, field->value))
    return ls_machine_open(arena, field->value, NULL);
  ls_reader_refuse(&reader->base, field->line, "`%s` is no machine; they are %s", field->value,
                   ls_strings_join(arena, names, ", "));
  return NULL;
}

static void read_header(Reader *reader, const char *header) {
  enum {
    FORMAT,
    TITLE,
    SUMMARY,
    VIEW,
    COMPILE,
    EXPLAINS
  };
  LsLessonField fields[] = {[FORMAT] = {"format", TRUE},
                            [TITLE] = {"title", TRUE},
                            [SUMMARY] = {"summary", TRUE},
                            [VIEW] = {"view"},
                            [COMPILE] = {"compile"},
                            [EXPLAINS] = {"explains"},
                            {NULL}};
  check_format(reader, header);
  ls_read_fields(&reader->base, header, 2, fields);
  LsLesson *lesson = reader->lesson;
  lesson->title = fields[TITLE].value;
  lesson->summary = fields[SUMMARY].value;
  lesson->view = fields[VIEW].value;
  lesson->machine = read_machine(reader, &fields[COMPILE]);
  lesson->explains = ls_split_words(reader->base.arena, fields[EXPLAINS].value);
  LS_EACH (pattern, lesson->explains)
    if (!names_a_code(pattern))
      ls_reader_refuse(&reader->base, fields[EXPLAINS].line,
                       "there is no code `%s`; `loopscope explain` lists them", pattern);
}

static void read_file(Reader *reader, const char *text) {
  g_autoptr(GRegex) fenced =
      g_regex_new("\\A---\\h*\\n(.*?)^---\\h*$", G_REGEX_MULTILINE | G_REGEX_DOTALL, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match(fenced, text, 0, &match)) {
    ls_reader_refuse(&reader->base, 1, "a lesson begins with its keys, between two lines `---`");
    return;
  }
  read_header(reader, ls_arena_adopt(reader->base.arena, g_match_info_fetch(match, 1), g_free));
  int end;
  g_match_info_fetch_pos(match, 0, NULL, &end);

  /* The header becomes blank lines, so that the rest keeps its line numbers. */
  g_autoptr(GString) body = g_string_new(NULL);
  for (const char *at = text; *at; at++)
    if (*at == '\n' || at >= text + end)
      g_string_append_c(body, *at);
  cmark_node *document = cmark_parse_document(body->str, body->len, CMARK_OPT_SMART);
  read_sections(reader, document);
  cmark_node_free(document);
}

/* "04-tiling.md" is "tiling", so that lessons can be renumbered and keep their progress. */
static const char *name_of(LsArena *arena, const char *path) {
  g_autofree char *file = g_filename_display_basename(path);
  char *dot = strrchr(file, '.');
  if (dot && dot != file)
    *dot = '\0';
  const char *stem = file + strspn(file, "0123456789");
  gboolean has_number = stem != file && *stem && strchr("-_ ", *stem) && stem[1];
  return ls_strdup(arena, has_number ? stem + 1 : file);
}

static void prepend_program(Reader *reader, LsAnswer *answer) {
  answer->text = ls_format(reader->base.arena, "%s%s", reader->program, answer->text);
}

const LsLesson *ls_lesson_parse(LsArena *arena, const char *path, const char *text,
                                GError **error) {
  LsLesson *lesson = ls_new(arena, LsLesson);
  Reader reader = {{arena}, lesson, .program = "", .ending = "py"};
  read_file(&reader, text);
  if (reader.base.fault) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, "%s:%d: %s", path,
                reader.base.fault_line, reader.base.fault);
    return NULL;
  }
  lesson->path = ls_strdup(arena, path);
  lesson->name = name_of(arena, path);
  lesson->script_name = ls_format(arena, "%s.%s", lesson->name, reader.ending);
  lesson->solution_lines = lesson->solution.text;
  prepend_program(&reader, &lesson->start);
  prepend_program(&reader, &lesson->solution);
  for (int i = 0; i < lesson->right.len; i++)
    prepend_program(&reader, &lesson->right.items[i]);
  for (int i = 0; i < lesson->wrong.len; i++)
    prepend_program(&reader, &lesson->wrong.items[i]);
  return lesson;
}
