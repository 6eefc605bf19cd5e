#include "ir/core/amount.h"

static const char *with_unit(LsArena *arena, double amount, const char *unit) {
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  g_ascii_formatd(digits, sizeof digits, amount < 999.5 ? "%.3g" : "%.0f", amount);
  return ls_format(arena, "%s %s", digits, unit);
}

const char *ls_count_text(LsArena *arena, gint64 count, const char *noun) {
  return ls_format(arena, "%" G_GINT64_FORMAT " %s%s", count, noun, count == 1 ? "" : "s");
}

const char *ls_bytes_text(LsArena *arena, gint64 bytes) {
  static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
  double amount = (double)bytes;
  guint unit = 0;
  for (; amount >= 1024 && unit + 1 < G_N_ELEMENTS(units); unit++)
    amount /= 1024;
  return with_unit(arena, amount, units[unit]);
}

const char *ls_seconds_text(LsArena *arena, double seconds) {
  if (seconds < 999.5e-6)
    return with_unit(arena, seconds * 1e6, "µs");
  return seconds < 0.9995 ? with_unit(arena, seconds * 1e3, "ms") : with_unit(arena, seconds, "s");
}
