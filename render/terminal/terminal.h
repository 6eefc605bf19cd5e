/* Text for a terminal, a pipe or a file. Colour only repeats what the characters already say, and
 * whatever came from the user's input is made harmless on its way in. */
#pragma once

#include <glib.h>

typedef struct {
  GString *text;
  gboolean colour;
  int width; /* in columns; 0 where lines may be of any length */
} LsTerminal;

/* One colour, with any of the flags after it. */
typedef enum {
  LS_STYLE_PLAIN,
  LS_STYLE_RED,
  LS_STYLE_GREEN,
  LS_STYLE_YELLOW,
  LS_STYLE_BLUE,
  LS_STYLE_MAGENTA,
  LS_STYLE_CYAN,
  LS_STYLE_BOLD = 1 << 3,
  LS_STYLE_DIM = 1 << 4,
  LS_STYLE_UNDERLINE = 1 << 5,
} LsStyle;

/* Writes within one line. Control characters, line breaks and characters that reorder text come
 * out as escapes such as `\x1b`, and a tab as a space. @length may be -1. */
void ls_terminal_write(LsTerminal *terminal, LsStyle style, const char *text, gssize length);
void ls_terminal_print(LsTerminal *terminal, LsStyle style, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void ls_terminal_repeat(LsTerminal *terminal, LsStyle style, char c, int count);
void ls_terminal_newline(LsTerminal *terminal);

/* Writes sentences from column @indent on, and ends the line. Further lines, of @text or from
 * wrapping it, are indented as far. Names between backticks are bold. */
void ls_terminal_prose(LsTerminal *terminal, LsStyle style, int indent, const char *text);

/* Writes whole lines, each indented by @indent. */
void ls_terminal_lines(LsTerminal *terminal, int indent, const char *text);

/* The columns that ls_terminal_write() would fill. */
int ls_terminal_columns(const char *text, gssize length);

/* The bytes at the start of @text that fill at most @columns; at least one character. */
int ls_terminal_fit(const char *text, int columns);
