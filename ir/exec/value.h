/* Scalar values, and how each element type rounds and stores them. */
#pragma once

#include "ir/core/type.h"

/* Integers and booleans are held wrapped to their width, floats rounded to their precision. */
typedef union {
  gint64 integer;
  double real;
} LsValue;

/* The value of the float @type that is nearest to @real, ties to even. */
double ls_round(LsType type, double real);

/* The bytes of one lane in memory. Types narrower than a byte take a whole one. */
static inline int ls_lane_bytes(LsType type) {
  return MAX(1, type.bits / 8);
}

/* A lane's bit pattern, and back. */
guint64 ls_value_to_bits(LsType type, LsValue value);
LsValue ls_value_from_bits(LsType type, guint64 bits);

LsValue ls_value_load(LsType type, const void *address);
void ls_value_store(LsType type, void *address, LsValue value);

/* As T.Cast: floats truncate towards zero, and integers wrap. */
LsValue ls_value_cast(LsType to, LsType from, LsValue value);

/* Enough digits to tell the value from its neighbours. */
const char *ls_value_text(LsArena *arena, LsType type, LsValue value);
