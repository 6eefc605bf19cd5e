#include "ir/exec/value.h"

#include <math.h>
#include <string.h>

/* A binary float that C has no type for. */
typedef struct {
  int exponent_bits, fraction_bits;
  gboolean has_infinity; /* if not, only the very last pattern is special, and is NaN */
} Format;

static Format narrow_format(LsType type) {
  if (type.kind == LS_TYPE_BFLOAT)
    return (Format){8, 7, TRUE};
  if (type.kind == LS_TYPE_FLOAT_E4M3)
    return (Format){4, 3, FALSE};
  return type.kind == LS_TYPE_FLOAT_E5M2 ? (Format){5, 2, TRUE} : (Format){5, 10, TRUE};
}

static int lowest_exponent(Format format) {
  return 2 - (1 << (format.exponent_bits - 1));
}

static guint64 nan_bits(Format format) {
  return ((guint64)1 << (format.exponent_bits + format.fraction_bits)) - 1;
}

/* The first pattern above the finite ones. */
static guint64 overflow_bits(Format format) {
  guint64 infinity = nan_bits(format) >> format.fraction_bits << format.fraction_bits;
  return format.has_infinity ? infinity : nan_bits(format);
}

/* Patterns rise with magnitude, so a fraction that rounds up carries into the exponent. */
static guint64 encode(Format format, double real) {
  guint64 sign = signbit(real) ? nan_bits(format) + 1 : 0;
  if (!isfinite(real))
    return sign | (isnan(real) ? nan_bits(format) : overflow_bits(format));
  int exponent = MAX(real == 0 ? G_MININT : ilogb(real), lowest_exponent(format));
  guint64 units = (guint64)rint(ldexp(fabs(real), format.fraction_bits - exponent));
  guint64 bits = ((guint64)(exponent - lowest_exponent(format)) << format.fraction_bits) + units;
  return sign | MIN(bits, overflow_bits(format));
}

static double decode(Format format, guint64 bits) {
  double sign = bits > nan_bits(format) ? -1 : 1;
  bits &= nan_bits(format);
  if (bits >= overflow_bits(format))
    return format.has_infinity && bits == overflow_bits(format) ? sign * INFINITY : NAN;
  int binade = MAX((int)(bits >> format.fraction_bits) - 1, 0);
  guint64 units = bits - ((guint64)binade << format.fraction_bits);
  return sign * ldexp((double)units, binade + lowest_exponent(format) - format.fraction_bits);
}

double ls_round(LsType type, double real) {
  if (type.bits >= 32)
    return type.bits == 32 ? (float)real : real;
  Format format = narrow_format(type);
  return decode(format, encode(format, real));
}

typedef union {
  float real;
  guint32 bits;
} Single;

guint64 ls_value_to_bits(LsType type, LsValue value) {
  if (type.bits == 64)
    return value.integer;
  if (!ls_type_is_float(type))
    return (guint64)value.integer & (((guint64)1 << 8 * ls_lane_bytes(type)) - 1);
  if (type.bits == 32)
    return (Single){.real = (float)value.real}.bits;
  return encode(narrow_format(type), value.real);
}

LsValue ls_value_from_bits(LsType type, guint64 bits) {
  if (type.bits == 64 || !ls_type_is_float(type))
    return (LsValue){.integer = ls_type_wrap(type, (gint64)bits)};
  if (type.bits == 32)
    return (LsValue){.real = (Single){.bits = bits}.real};
  return (LsValue){.real = decode(narrow_format(type), bits)};
}

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

LsValue ls_value_load(LsType type, const void *address) {
  guint64 bits = 0;
  memcpy(&bits, address, ls_lane_bytes(type));
  return ls_value_from_bits(type, bits);
}

void ls_value_store(LsType type, void *address, LsValue value) {
  guint64 bits = ls_value_to_bits(type, value);
  memcpy(address, &bits, ls_lane_bytes(type));
}

/* C leaves a float that is out of range undefined; this gives what x86 does. */
static gint64 truncate_real(LsType to, double real) {
  if (to.kind == LS_TYPE_UINT && real >= 0x1p63 && real < 0x1p64)
    return (gint64)(guint64)real;
  return fabs(real) < 0x1p63 ? (gint64)real : G_MININT64;
}

LsValue ls_value_cast(LsType to, LsType from, LsValue value) {
  if (ls_type_is_float(from)) {
    if (ls_type_is_float(to))
      return (LsValue){.real = ls_round(to, value.real)};
    value.integer = to.kind == LS_TYPE_BOOL ? value.real != 0 : truncate_real(to, value.real);
  } else if (ls_type_is_float(to)) {
    double real =
        from.kind == LS_TYPE_UINT ? (double)(guint64)value.integer : (double)value.integer;
    return (LsValue){.real = ls_round(to, real)};
  }
  return (LsValue){.integer = ls_type_wrap(to, value.integer)};
}

const char *ls_value_text(LsArena *arena, LsType type, LsValue value) {
  if (type.kind == LS_TYPE_UINT)
    return ls_format(arena, "%" G_GUINT64_FORMAT, (guint64)value.integer);
  if (!ls_type_is_float(type))
    return ls_format(arena, "%" G_GINT64_FORMAT, value.integer);
  const char *format = type.bits == 64 ? "%.17g" : type.bits == 32 ? "%.9g" : "%.5g";
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  return ls_strdup(arena, g_ascii_formatd(text, sizeof text, format, value.real));
}
