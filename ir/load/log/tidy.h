/* Undoing what terminals, loggers and forums do to text. Each line stays at its number. */
#pragma once

#include "ir/core/source.h"

/* Without curly quotes, Markdown fences, carriage returns, and whatever stands before each line.
 * @source itself if it has none of these. */
const LsSource *ls_undo_pasting(LsArena *arena, const LsSource *source);

/* The same, but quick on clean text, and never for what is valid Python as it stands. */
const LsSource *ls_undo_any_pasting(LsArena *arena, const LsSource *source);

/* The line, from 1, at which @source stops being Python; 0 if it does not. */
int ls_first_bad_line(const LsSource *source);
gboolean ls_is_python(const LsSource *source);

/* Python that has lost all its indentation, with a guess at it. NULL if @text has any. */
const char *ls_reindent(LsArena *arena, const char *text);
