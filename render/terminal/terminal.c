#include "render/terminal/terminal.h"

#include <string.h>

enum {
  COLOUR_MASK = LS_STYLE_BOLD - 1,
  WIDEST_PROSE = 100,
  NARROWEST_PROSE = 20,
};

/* One character as it is shown. */
typedef struct {
  int n_bytes, n_columns;
  char shown[8];
} Glyph;

static gboolean reorders_text(gunichar c) {
  return c == 0x061C || c == 0x200E || c == 0x200F || (c >= 0x2028 && c <= 0x202E) ||
         (c >= 0x2066 && c <= 0x2069);
}

static Glyph read_glyph(const char *text, const char *end) {
  if (g_ascii_isprint(*text) || *text == '\t')
    return (Glyph){1, 1, {*text == '\t' ? ' ' : *text}};
  gunichar c = g_utf8_get_char_validated(text, end - text);
  gboolean valid = g_unichar_validate(c);
  Glyph glyph = {.n_bytes = valid ? g_utf8_next_char(text) - text : 1};
  if (!valid || g_unichar_iscntrl(c)) {
    glyph.n_columns =
        g_snprintf(glyph.shown, sizeof glyph.shown, "\\x%02x", valid ? c : (guchar)*text);
  } else if (reorders_text(c)) {
    glyph.n_columns = g_snprintf(glyph.shown, sizeof glyph.shown, "\\u%04x", c);
  } else {
    memcpy(glyph.shown, text, glyph.n_bytes);
    glyph.n_columns = g_unichar_iszerowidth(c) ? 0 : 1 + g_unichar_iswide(c);
  }
  return glyph;
}

static void begin_style(GString *out, LsStyle style) {
  g_string_append(out, "\033[0");
  if (style & LS_STYLE_BOLD)
    g_string_append(out, ";1");
  if (style & LS_STYLE_DIM)
    g_string_append(out, ";2");
  if (style & LS_STYLE_UNDERLINE)
    g_string_append(out, ";4");
  if (style & COLOUR_MASK)
    g_string_append_printf(out, ";3%d", style & COLOUR_MASK);
  g_string_append_c(out, 'm');
}

void ls_terminal_write(LsTerminal *terminal, LsStyle style, const char *text, gssize length) {
  const char *end = text + (length < 0 ? strlen(text) : (gsize)length);
  gboolean styled = terminal->colour && style != LS_STYLE_PLAIN && text < end;
  if (styled)
    begin_style(terminal->text, style);
  while (text < end) {
    const char *plain = text;
    while (text < end && g_ascii_isprint(*text))
      text++;
    g_string_append_len(terminal->text, plain, text - plain);
    if (text < end) {
      Glyph glyph = read_glyph(text, end);
      g_string_append(terminal->text, glyph.shown);
      text += glyph.n_bytes;
    }
  }
  if (styled)
    begin_style(terminal->text, LS_STYLE_PLAIN);
}

void ls_terminal_print(LsTerminal *terminal, LsStyle style, const char *format, ...) {
  va_list args;
  va_start(args, format);
  g_autofree char *text = g_strdup_vprintf(format, args);
  va_end(args);
  ls_terminal_write(terminal, style, text, -1);
}

void ls_terminal_repeat(LsTerminal *terminal, LsStyle style, char c, int count) {
  g_autofree char *text = g_strnfill(MAX(count, 0), c);
  ls_terminal_write(terminal, style, text, -1);
}

void ls_terminal_newline(LsTerminal *terminal) {
  GString *out = terminal->text;
  while (out->len > 0 && out->str[out->len - 1] == ' ')
    g_string_truncate(out, out->len - 1);
  g_string_append_c(out, '\n');
}

int ls_terminal_columns(const char *text, gssize length) {
  const char *end = text + (length < 0 ? strlen(text) : (gsize)length);
  int columns = 0;
  while (text < end) {
    Glyph glyph = read_glyph(text, end);
    columns += glyph.n_columns;
    text += glyph.n_bytes;
  }
  return columns;
}

int ls_terminal_fit(const char *text, int columns) {
  enum {
    LONGEST_CHARACTER = 4
  };
  const char *at = text;
  while (*at) {
    Glyph glyph = read_glyph(at, at + strnlen(at, LONGEST_CHARACTER));
    columns -= glyph.n_columns;
    if (columns < 0 && at > text)
      break;
    at += glyph.n_bytes;
  }
  return at - text;
}

/* The bytes of @text for one line: up to a line break, or the last space within @room. */
static int next_break(const char *text, int room) {
  int length = strcspn(text, "\n");
  int fit = room > 0 ? ls_terminal_fit(text, room) : length;
  if (fit >= length)
    return length;
  for (int at = fit; at > 0; at--)
    if (text[at] == ' ')
      return at;
  return fit + strcspn(text + fit, " \n");
}

static void write_with_names(LsTerminal *terminal, LsStyle style, const char *text, int length,
                             gboolean *in_name) {
  for (const char *end = text + length; text < end;) {
    const char *tick = memchr(text, '`', end - text), *stop = tick ? tick : end;
    ls_terminal_write(terminal, *in_name ? style | LS_STYLE_BOLD : style, text, stop - text);
    if (tick) {
      ls_terminal_write(terminal, style, tick, 1);
      *in_name = !*in_name;
    }
    text = stop + (tick != NULL);
  }
}

void ls_terminal_prose(LsTerminal *terminal, LsStyle style, int indent, const char *text) {
  int room =
      terminal->width ? MAX(MIN(terminal->width, WIDEST_PROSE) - indent, NARROWEST_PROSE) : 0;
  gboolean in_name = FALSE;
  for (;;) {
    int length = next_break(text, room);
    write_with_names(terminal, style, text, length, &in_name);
    ls_terminal_newline(terminal);
    if (!text[length] || !text[length + 1])
      break;
    text += length + 1;
    ls_terminal_repeat(terminal, LS_STYLE_PLAIN, ' ', indent);
  }
}

void ls_terminal_lines(LsTerminal *terminal, int indent, const char *text) {
  while (*text) {
    int length = strcspn(text, "\n");
    ls_terminal_repeat(terminal, LS_STYLE_PLAIN, ' ', indent);
    ls_terminal_write(terminal, LS_STYLE_PLAIN, text,
                      length - (length > 0 && text[length - 1] == '\r'));
    ls_terminal_newline(terminal);
    text += length + (text[length] == '\n');
  }
}
