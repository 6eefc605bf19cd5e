#include "app/course/reading.h"

#include <string.h>

void ls_reader_refuse(LsLessonReader *reader, int line, const char *format, ...) {
  if (reader->fault)
    return;
  va_list args;
  va_start(args, format);
  reader->fault = ls_vformat(reader->arena, format, args);
  va_end(args);
  reader->fault_line = line;
}

static LsLessonField *find_field(LsLessonReader *reader, LsLessonField *fields, const char *key,
                                 int line) {
  LsStrings keys = {0};
  for (LsLessonField *field = fields; field->key; field++) {
    if (g_str_equal(field->key, key))
      return field;
    ls_list_push(reader->arena, &keys, field->key);
  }
  ls_reader_refuse(reader, line, "`%s` is no key here; the keys are %s", key,
                   ls_strings_join(reader->arena, keys, ", "));
  return NULL;
}

static LsLessonField *read_field(LsLessonReader *reader, LsLessonField *fields, char *text,
                                 int line) {
  char *colon = strchr(text, ':');
  if (!colon) {
    ls_reader_refuse(reader, line, "expected `key: value`");
    return NULL;
  }
  *colon = '\0';
  LsLessonField *field = find_field(reader, fields, g_strstrip(text), line);
  if (!field)
    return NULL;
  if (field->value)
    ls_reader_refuse(reader, line, "`%s` was given on line %d already", field->key, field->line);
  field->value = ls_strdup(reader->arena, g_strstrip(colon + 1));
  field->line = line;
  return field;
}

void ls_read_fields(LsLessonReader *reader, const char *text, int line, LsLessonField *fields) {
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  LsLessonField *last = NULL;
  for (int i = 0; lines[i]; i++) {
    gboolean is_indented = g_ascii_isspace(*lines[i]);
    if (!*g_strstrip(lines[i]))
      continue;
    if (is_indented && last)
      last->value =
          ls_format(reader->arena, *last->value ? "%s %s" : "%s%s", last->value, lines[i]);
    else
      last = read_field(reader, fields, lines[i], line + i);
  }
  for (const LsLessonField *field = fields; field->key; field++)
    if (field->is_required && !(field->value && *field->value))
      ls_reader_refuse(reader, field->value ? field->line : line, "`%s:` is missing", field->key);
}

LsStrings ls_split_words(LsArena *arena, const char *text) {
  LsStrings words = {0};
  g_auto(GStrv) parts = g_strsplit_set(text ? text : "", ", \t", -1);
  for (char **part = parts; *part; part++)
    if (**part)
      ls_list_push(arena, &words, ls_strdup(arena, *part));
  return words;
}
