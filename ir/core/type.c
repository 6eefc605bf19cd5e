#include "ir/core/type.h"

#include <string.h>

/* Where a type has several spellings, the first is the one printed. */
static const struct {
  const char *name;
  LsTypeKind kind;
  int bits;
} scalars[] = {
    {"float32", LS_TYPE_FLOAT, 32},
    {"int32", LS_TYPE_INT, 32},
    {"int64", LS_TYPE_INT, 64},
    {"float16", LS_TYPE_FLOAT, 16},
    {"float64", LS_TYPE_FLOAT, 64},
    {"bfloat16", LS_TYPE_BFLOAT, 16},
    {"bool", LS_TYPE_BOOL, 1},
    {"uint1", LS_TYPE_BOOL, 1},
    {"int1", LS_TYPE_INT, 1},
    {"int2", LS_TYPE_INT, 2},
    {"int4", LS_TYPE_INT, 4},
    {"int8", LS_TYPE_INT, 8},
    {"int16", LS_TYPE_INT, 16},
    {"uint2", LS_TYPE_UINT, 2},
    {"uint4", LS_TYPE_UINT, 4},
    {"uint8", LS_TYPE_UINT, 8},
    {"uint16", LS_TYPE_UINT, 16},
    {"uint32", LS_TYPE_UINT, 32},
    {"uint64", LS_TYPE_UINT, 64},
    {"float8_e4m3fn", LS_TYPE_FLOAT_E4M3, 8},
    {"e4m3_float8", LS_TYPE_FLOAT_E4M3, 8},
    {"float8_e5m2", LS_TYPE_FLOAT_E5M2, 8},
    {"e5m2_float8", LS_TYPE_FLOAT_E5M2, 8},
    {"handle", LS_TYPE_HANDLE, 64},
    {"void", LS_TYPE_VOID, 0},
    {"int", LS_TYPE_INT, 32},
    {"uint", LS_TYPE_UINT, 32},
    {"float", LS_TYPE_FLOAT, 32},
};

/* Reads "" or "x4". */
static gboolean parse_lanes(const char *suffix, guint64 *lanes) {
  *lanes = 1;
  if (*suffix == '\0')
    return TRUE;
  return *suffix == 'x' && g_ascii_string_to_unsigned(suffix + 1, 10, 1, G_MAXINT16, lanes, NULL);
}

gboolean ls_type_parse(const char *name, LsType *type) {
  for (gsize i = 0; i < G_N_ELEMENTS(scalars); i++) {
    guint64 lanes;
    if (name[0] == scalars[i].name[0] && g_str_has_prefix(name, scalars[i].name) &&
        parse_lanes(name + strlen(scalars[i].name), &lanes)) {
      *type = (LsType){scalars[i].kind, scalars[i].bits, lanes};
      return TRUE;
    }
  }
  return FALSE;
}

const char *ls_type_name(LsArena *arena, LsType type) {
  for (gsize i = 0; i < G_N_ELEMENTS(scalars); i++) {
    if (scalars[i].kind != type.kind || scalars[i].bits != type.bits)
      continue;
    return type.lanes > 1 ? ls_format(arena, "%sx%d", scalars[i].name, type.lanes)
                          : scalars[i].name;
  }
  g_assert_not_reached();
}

int ls_type_bytes(LsType type) {
  return (type.bits * type.lanes + 7) / 8;
}

static LsType common_scalar(LsType a, LsType b) {
  if (ls_type_is_float(a) != ls_type_is_float(b))
    return ls_type_is_float(a) ? a : b;
  if (a.bits != b.bits)
    return a.bits > b.bits ? a : b;
  return b.kind == LS_TYPE_UINT || b.kind == LS_TYPE_FLOAT ? b : a;
}

LsType ls_type_common(LsType a, LsType b) {
  return ls_type_with_lanes(common_scalar(a, b), MAX(a.lanes, b.lanes));
}

gint64 ls_type_wrap(LsType type, gint64 value) {
  if (type.kind == LS_TYPE_BOOL)
    return value != 0;
  if (type.bits >= 64 || type.bits == 0)
    return value;
  int unused = 64 - type.bits;
  guint64 top = (guint64)value << unused;
  return type.kind == LS_TYPE_INT ? (gint64)top >> unused : (gint64)(top >> unused);
}
