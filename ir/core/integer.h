/* Integer arithmetic as the IR defines it. Divisors must not be 0. */
#pragma once

#include <glib.h>

static inline gint64 ls_floor_mod(gint64 a, gint64 b) {
  if (b == -1)
    return 0;
  gint64 remainder = a % b;
  return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

static inline gint64 ls_floor_div(gint64 a, gint64 b) {
  if (b == -1)
    return (gint64)(0 - (guint64)a);
  return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static inline gint64 ls_ceil_div(gint64 a, gint64 b) {
  return ls_floor_div(a, b) + (ls_floor_mod(a, b) != 0);
}

static inline gint64 ls_gcd(gint64 a, gint64 b) {
  while (b != 0) {
    gint64 remainder = ls_floor_mod(a, b);
    a = b;
    b = remainder;
  }
  return a == G_MININT64 ? 1 : ABS(a);
}
