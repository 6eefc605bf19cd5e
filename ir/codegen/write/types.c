#include "ir/codegen/write/types.h"

#include "ir/exec/value.h"

/* For the formats that no compiler converts. Patterns rise with magnitude, so a fraction that is
 * rounded up carries into the exponent. `limit` is the first pattern that is not finite. */
static const char small_floats[] =
    "static inline float small_float_value(int bits, int width, int fraction, int limit) {\n"
    "  int top = 1 << (width - 1), bias = (top >> (fraction + 1)) - 1;\n"
    "  int magnitude = bits & (top - 1), binade = magnitude >> fraction;\n"
    "  binade -= binade > 0;\n"
    "  float x = ldexpf(magnitude - (binade << fraction), binade + 1 - bias - fraction);\n"
    "  if (magnitude >= limit)\n"
    "    x = magnitude == limit && limit != top - 1 ? INFINITY : NAN;\n"
    "  return bits & top ? -x : x;\n"
    "}\n"
    "\n"
    "static inline int small_float_bits(float x, int width, int fraction, int limit) {\n"
    "  int top = 1 << (width - 1), lowest = 2 - (top >> (fraction + 1));\n"
    "  int sign = signbit(x) ? top : 0;\n"
    "  if (!isfinite(x))\n"
    "    return sign | (isnan(x) ? top - 1 : limit);\n"
    "  int exponent = x == 0 || ilogbf(x) < lowest ? lowest : ilogbf(x);\n"
    "  int bits = ((exponent - lowest) << fraction) + rintf(ldexpf(fabsf(x), fraction - "
    "exponent));\n"
    "  return sign | (bits < limit ? bits : limit);\n"
    "}";

typedef struct {
  LsTypeKind kind;
  const char *tag;
  const char *c_widen, *c_narrow; /* bodies, over x */
  const char *cuda_header, *cuda_type;
} NarrowFloat;

static const NarrowFloat narrow_floats[] = {
    {
        LS_TYPE_FLOAT,
        "f16",
        "#ifdef __FLT16_MAX__\n"
        "  return (union { f16 bits; _Float16 value; }){.bits = x}.value;\n"
        "#else\n"
        "  return small_float_value(x, 16, 10, 0x7c00);\n"
        "#endif",
        "#ifdef __FLT16_MAX__\n"
        "  return (union { f16 bits; _Float16 value; }){.value = x}.bits;\n"
        "#else\n"
        "  return small_float_bits(x, 16, 10, 0x7c00);\n"
        "#endif",
        "cuda_fp16.h",
        "__half",
    },
    {
        LS_TYPE_BFLOAT,
        "bf16",
        "  return (union { uint32_t bits; float value; }){.bits = (uint32_t)x << 16}.value;",
        "  uint32_t bits = (union { uint32_t bits; float value; }){.value = x}.bits;\n"
        "  return isnan(x) ? bits >> 16 | 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;",
        "cuda_bf16.h",
        "__nv_bfloat16",
    },
    {
        LS_TYPE_FLOAT_E4M3,
        "e4m3",
        "  return small_float_value(x, 8, 3, 0x7f);",
        "  return small_float_bits(x, 8, 3, 0x7f);",
        "cuda_fp8.h",
        "__nv_fp8_e4m3",
    },
    {
        LS_TYPE_FLOAT_E5M2,
        "e5m2",
        "  return small_float_value(x, 8, 2, 0x7c);",
        "  return small_float_bits(x, 8, 2, 0x7c);",
        "cuda_fp8.h",
        "__nv_fp8_e5m2",
    },
};

static const NarrowFloat *narrow_float(LsType type) {
  const NarrowFloat *format = narrow_floats;
  while (format->kind != type.kind)
    format++;
  return format;
}

const char *ls_c_tag(LsArena *arena, LsType type) {
  if (type.lanes > 1)
    return ls_format(arena, "%sx%d", ls_c_tag(arena, ls_type_with_lanes(type, 1)), type.lanes);
  if (ls_is_narrow_float(type))
    return narrow_float(type)->tag;
  if (type.kind == LS_TYPE_BOOL)
    return "bool";
  const char *letter = ls_type_is_float(type) ? "f" : type.kind == LS_TYPE_INT ? "i" : "u";
  return ls_format(arena, "%s%d", letter, type.bits);
}

static const char *define_narrow_float(LsWriter *writer, LsType type) {
  LsArena *arena = writer->arena;
  const NarrowFloat *format = narrow_float(type);
  if (writer->target == LS_TARGET_CUDA) {
    ls_write_define(writer, format->cuda_header,
                    ls_format(arena, "#include <%s>", format->cuda_header));
    return format->cuda_type;
  }
  return ls_write_define(writer, format->tag,
                         ls_format(arena, "typedef uint%d_t %s; /* the bits of a %s */", type.bits,
                                   format->tag, ls_type_name(arena, type)));
}

static const char *define_vector(LsWriter *writer, LsType type) {
  LsType lane = ls_type_with_lanes(type, 1);
  const char *name = ls_c_tag(writer->arena, type);
  const char *element = lane.kind == LS_TYPE_BOOL ? "uint8_t" : ls_c_type(writer, lane);
  return ls_write_define(writer, name,
                         ls_format(writer->arena, "typedef %s %s __attribute__((vector_size(%d)));",
                                   element, name, ls_lane_bytes(type) * type.lanes));
}

const char *ls_c_type(LsWriter *writer, LsType type) {
  if (type.kind == LS_TYPE_HANDLE || type.kind == LS_TYPE_VOID)
    return "void *";
  if (type.lanes > 1)
    return define_vector(writer, type);
  if (ls_is_narrow_float(type))
    return define_narrow_float(writer, type);
  if (ls_type_is_float(type))
    return type.bits == 32 ? "float" : "double";
  if (type.kind == LS_TYPE_BOOL)
    return "bool";
  return ls_format(writer->arena, "%sint%d_t", type.kind == LS_TYPE_UINT ? "u" : "",
                   8 * ls_lane_bytes(type));
}

const char *ls_c_helper(LsWriter *writer, const char *result, const char *name,
                        const char *parameters, const char *body) {
  const char *sides = writer->target == LS_TARGET_CUDA ? " __host__ __device__" : "";
  return ls_write_define(writer, name,
                         ls_format(writer->arena, "static inline%s %s %s(%s) {\n%s\n}", sides,
                                   result, name, parameters, body));
}

static void define_conversions(LsWriter *writer, LsType type) {
  LsArena *arena = writer->arena;
  const NarrowFloat *format = narrow_float(type);
  const char *name = ls_c_type(writer, type);
  if (type.kind != LS_TYPE_BFLOAT)
    ls_write_define(writer, "small_float_value", small_floats);
  ls_c_helper(writer, "float", ls_format(arena, "from_%s", name), ls_format(arena, "%s x", name),
              format->c_widen);
  ls_c_helper(writer, name, ls_format(arena, "to_%s", name), "float x", format->c_narrow);
}

const char *ls_c_widener(LsWriter *writer, LsType type) {
  if (writer->target == LS_TARGET_CUDA)
    return "float";
  define_conversions(writer, type);
  return ls_format(writer->arena, "from_%s", narrow_float(type)->tag);
}

const char *ls_c_narrower(LsWriter *writer, LsType type) {
  if (writer->target == LS_TARGET_CUDA)
    return ls_c_type(writer, type);
  define_conversions(writer, type);
  return ls_format(writer->arena, "to_%s", narrow_float(type)->tag);
}
