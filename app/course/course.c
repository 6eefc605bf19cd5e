#include "app/course/course.h"

#include "app/lessons/lesson-resources.h"
#include "ir/load/decode.h"

#include <string.h>

#define BUILT_IN "/org/loopscope/lessons/"
#define ENDING ".md"

static LsCourse *course_new(const char *title, const char *folder) {
  LsCourse *course = g_atomic_rc_box_new0(LsCourse);
  course->arena = ls_arena_new();
  course->title = ls_strdup(course->arena, title);
  course->folder = ls_strdup(course->arena, folder);
  return course;
}

LsCourse *ls_course_ref(LsCourse *course) {
  return g_atomic_rc_box_acquire(course);
}

static void course_clear(void *course) {
  ls_arena_free(((LsCourse *)course)->arena);
}

void ls_course_unref(LsCourse *course) {
  g_atomic_rc_box_release_full(course, course_clear);
}

static const LsLesson *find_by_name(const LsCourse *course, const char *name) {
  LS_EACH (lesson, course->lessons)
    if (g_str_equal(lesson->name, name))
      return lesson;
  return NULL;
}

static void add_lesson(LsCourse *course, const char *path, const char *text) {
  LsArena *arena = course->arena;
  g_autoptr(GError) error = NULL;
  g_autoptr(GString) lines = g_string_new(text);
  g_string_replace(lines, "\r\n", "\n", 0);
  const LsLesson *lesson = ls_lesson_parse(arena, path, lines->str, &error);
  const LsLesson *namesake = lesson ? find_by_name(course, lesson->name) : NULL;
  if (namesake)
    ls_list_push(
        arena, &course->faults,
        ls_format(arena, "%s:1: %s is called `%s` too", path, namesake->path, lesson->name));
  else if (lesson)
    ls_list_push(arena, &course->lessons, lesson);
  else
    ls_list_push(arena, &course->faults, ls_strdup(arena, error->message));
}

/* So that 9 comes before 10. */
static int compare_files(const void *a, const void *b) {
  const char *x = *(const char *const *)a, *y = *(const char *const *)b;
  guint64 m = g_ascii_strtoull(x, NULL, 10), n = g_ascii_strtoull(y, NULL, 10);
  return m != n ? (m > n) - (m < n) : strcmp(x, y);
}

LsCourse *ls_course_new_built_in(void) {
  LsCourse *course = course_new("Learn Scheduling", NULL);
  GResource *resource = ls_lessons_get_resource();
  g_auto(GStrv) files = g_resource_enumerate_children(resource, BUILT_IN, 0, NULL);
  qsort(files, g_strv_length(files), sizeof *files, compare_files);
  for (char **file = files; *file; file++) {
    g_autofree char *path = g_strconcat(BUILT_IN, *file, NULL);
    g_autoptr(GBytes) text = g_resource_lookup_data(resource, path, 0, NULL);
    add_lesson(course, *file, g_bytes_get_data(text, NULL));
  }
  return course;
}

static void add_file(LsCourse *course, const char *path) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  g_autoptr(GError) error = NULL;
  g_autofree char *name = g_filename_display_name(path);
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
    ls_list_push(course->arena, &course->faults,
                 ls_format(course->arena, "%s: this is not a file that can be read", name));
    return;
  }
  const LsSource *source = ls_read_source(scratch, path, NULL, &error);
  if (source)
    add_lesson(course, name, source->text);
  else
    ls_list_push(course->arena, &course->faults, ls_strdup(course->arena, error->message));
}

static gboolean is_lesson_file(const char *name) {
  return *name != '.' && g_str_has_suffix(name, ENDING) &&
         g_ascii_strcasecmp(name, "README" ENDING) != 0;
}

static gboolean add_folder(LsCourse *course, const char *path, GError **error) {
  g_autoptr(GDir) folder = g_dir_open(path, 0, error);
  if (!folder)
    return FALSE;
  g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
  for (const char *name; (name = g_dir_read_name(folder));)
    if (is_lesson_file(name))
      g_ptr_array_add(files, g_strdup(name));
  g_ptr_array_sort(files, compare_files);
  for (guint i = 0; i < files->len; i++) {
    g_autofree char *file = g_build_filename(path, files->pdata[i], NULL);
    add_file(course, file);
  }
  if (files->len == 0) {
    g_autofree char *name = g_filename_display_name(path);
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                "%s holds no lessons, which are files that end in " ENDING, name);
  }
  return files->len > 0;
}

LsCourse *ls_course_open(const char *path, GError **error) {
  gboolean is_file = g_file_test(path, G_FILE_TEST_IS_REGULAR);
  g_autofree char *absolute = g_canonicalize_filename(path, NULL);
  g_autofree char *folder = is_file ? g_path_get_dirname(absolute) : g_strdup(absolute);
  g_autofree char *title = g_filename_display_basename(folder);
  g_autoptr(LsCourse) course = course_new(title, folder);
  if (is_file)
    add_file(course, path);
  return is_file || add_folder(course, path, error) ? g_steal_pointer(&course) : NULL;
}

const LsLesson *ls_course_find(const LsCourse *course, const char *name) {
  const LsLesson *lesson = find_by_name(course, name);
  guint64 number;
  if (!lesson && course->lessons.len > 0 &&
      g_ascii_string_to_unsigned(name, 10, 1, course->lessons.len, &number, NULL))
    return course->lessons.items[number - 1];
  return lesson;
}

const LsLesson *ls_course_find_explanation(const LsCourse *course, const LsCode *code) {
  const LsLesson *found = NULL;
  LS_EACH (lesson, course->lessons) {
    LS_EACH (pattern, lesson->explains) {
      if (g_str_equal(pattern, code->name))
        return lesson;
      if (!found && g_pattern_match_simple(pattern, code->name))
        found = lesson;
    }
  }
  return found;
}
