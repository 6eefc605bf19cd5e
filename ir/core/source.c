#include "ir/core/source.h"

#include "ir/core/list.h"

#include <string.h>

const LsSource *ls_source_new(LsArena *arena, const char *name, const char *text, gsize length) {
  return ls_source_around(arena, name, ls_strndup(arena, text, length), length);
}

const LsSource *ls_source_around(LsArena *arena, const char *name, const char *text, gsize length) {
  g_assert(length < G_MAXUINT32 && !text[length]);
  LsSource *source = ls_new(arena, LsSource);
  source->name = ls_strdup(arena, name);
  source->text = text;
  source->length = length;

  LS_LIST(guint32) starts = {0};
  const char *end = source->text + length;
  for (const char *line = source->text; line;) {
    ls_list_push(arena, &starts, line - source->text);
    const char *line_break = memchr(line, '\n', end - line);
    line = line_break ? line_break + 1 : NULL;
  }
  source->line_starts = starts.items;
  source->n_lines = starts.len;
  return source;
}

LsSpan ls_source_line(const LsSource *source, int line) {
  g_assert(line >= 1 && line <= source->n_lines);
  guint32 start = source->line_starts[line - 1];
  guint32 end = line < source->n_lines ? source->line_starts[line] - 1 : source->length;
  if (end > start && source->text[end - 1] == '\r')
    end--;
  return (LsSpan){source, start, end};
}

LsPosition ls_span_position(LsSpan span) {
  const LsSource *source = span.source;
  if (!source)
    return (LsPosition){0};
  int first = 0;
  int last = source->n_lines - 1;
  while (first < last) {
    int middle = (first + last + 1) / 2;
    if (source->line_starts[middle] <= span.start)
      first = middle;
    else
      last = middle - 1;
  }
  guint32 line_start = source->line_starts[first];
  glong characters = g_utf8_strlen(source->text + line_start, span.start - line_start);
  return (LsPosition){first + 1, (int)characters + 1};
}

const char *ls_span_text(LsArena *arena, LsSpan span) {
  if (!span.source)
    return "";
  return ls_strndup(arena, span.source->text + span.start, span.end - span.start);
}

const char *ls_abridge(LsArena *arena, const char *text, int max_characters) {
  if (!text)
    return NULL;
  if (!g_utf8_validate(text, -1, NULL)) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    text = ls_strdup(arena, valid);
  }
  if (strlen(text) <= (gsize)max_characters || g_utf8_strlen(text, -1) <= max_characters)
    return text;
  int length = (int)(g_utf8_offset_to_pointer(text, max_characters - 1) - text);
  return ls_format(arena, "%.*s…", length, text);
}

gboolean ls_word_in(const char *word, const char *words) {
  gsize length = strlen(word);
  for (const char *at = words; length > 0 && (at = strstr(at, word)); at++)
    if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
      return TRUE;
  return FALSE;
}
