/* Input text, and places in it. */
#pragma once

#include "ir/core/arena.h"

typedef struct {
  const char *name; /* as the user gave it */
  const char *text; /* valid UTF-8, ending in NUL */
  gsize length;
  const guint32 *line_starts;
  int n_lines;
} LsSource;

/* Bytes [start, end) of a source. `{0}` is nowhere. */
typedef struct {
  const LsSource *source;
  guint32 start, end;
} LsSpan;

/* Both count from 1, columns in characters. Both are 0 for a span that is nowhere. */
typedef struct {
  int line, column;
} LsPosition;

const LsSource *ls_source_new(LsArena *arena, const char *name, const char *text, gsize length);

/* The same without a copy, for text that @arena holds already. */
const LsSource *ls_source_around(LsArena *arena, const char *name, const char *text, gsize length);

static inline LsSpan ls_source_whole(const LsSource *source) {
  return (LsSpan){source, 0, source->length};
}

/* Line @line, counted from 1, without its line break. */
LsSpan ls_source_line(const LsSource *source, int line);

LsPosition ls_span_position(LsSpan span);
const char *ls_span_text(LsArena *arena, LsSpan span);

/* An ASCII letter, a digit or `_`. */
static inline gboolean ls_is_name_character(char c) {
  return g_ascii_isalnum(c) || c == '_';
}

/* Whether @word is one of @words, which are parted by spaces. */
gboolean ls_word_in(const char *word, const char *words);

/* @text, which may be NULL, as valid UTF-8 of at most @max_characters: an ellipsis ends it if it
 * was longer. @text itself if it was both already. */
const char *ls_abridge(LsArena *arena, const char *text, int max_characters);
