#include "ir/text/amounts.h"

#include <math.h>

/* @units end in NULL, and each is @ratio times the one before. */
static const char *in_units(LsArena *arena, double amount, double ratio, const char *const *units) {
  for (; amount >= ratio - 0.5 && units[1]; units++)
    amount /= ratio;
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  g_ascii_formatd(number, sizeof number, amount < 100 ? "%.3g" : "%.0f", amount);
  return ls_format(arena, "%s%s", number, *units);
}

const char *ls_bytes_text(LsArena *arena, gint64 bytes) {
  static const char *const units[] = {" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB", NULL};
  return in_units(arena, (double)bytes, 1024, units);
}

const char *ls_seconds_text(LsArena *arena, double seconds) {
  static const char *const units[] = {" ns", " µs", " ms", " s", NULL};
  return in_units(arena, seconds * 1e9, 1000, units);
}

const char *ls_count_text(LsArena *arena, double count) {
  static const char *const units[] = {"", "k", "M", "G", "T", "P", "E", NULL};
  return in_units(arena, count, 1000, units);
}

const char *ls_percent_text(LsArena *arena, double fraction) {
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  gboolean is_small = fraction != 0 && fabs(fraction) < 0.0095;
  g_ascii_formatd(number, sizeof number, is_small ? "%.1f" : "%.0f", 100 * fraction);
  return ls_format(arena, "%s%%", number);
}

const char *ls_counted(LsArena *arena, gint64 count, const char *noun) {
  return ls_format(arena, "%" G_GINT64_FORMAT " %s%s", count, noun, count == 1 ? "" : "s");
}

const char *ls_real_text(LsArena *arena, double value) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  g_ascii_formatd(text, sizeof text, "%.15g", value);
  if (g_ascii_strtod(text, NULL) != value)
    g_ascii_dtostr(text, sizeof text, value);
  return ls_strdup(arena, text);
}
