/* Element types, as in "float32" or "int8x4". */
#pragma once

#include "ir/core/arena.h"

typedef enum {
  LS_TYPE_VOID,
  LS_TYPE_BOOL,
  LS_TYPE_INT,
  LS_TYPE_UINT,
  LS_TYPE_FLOAT,
  LS_TYPE_BFLOAT,
  LS_TYPE_FLOAT_E4M3,
  LS_TYPE_FLOAT_E5M2,
  LS_TYPE_HANDLE,
} LsTypeKind;

typedef struct {
  guint8 kind; /* an LsTypeKind */
  guint8 bits;
  guint16 lanes;
} LsType;

#define LS_VOID ((LsType){LS_TYPE_VOID, 0, 1})
#define LS_BOOL ((LsType){LS_TYPE_BOOL, 1, 1})
#define LS_INT32 ((LsType){LS_TYPE_INT, 32, 1})
#define LS_INT64 ((LsType){LS_TYPE_INT, 64, 1})
#define LS_FLOAT16 ((LsType){LS_TYPE_FLOAT, 16, 1})
#define LS_FLOAT32 ((LsType){LS_TYPE_FLOAT, 32, 1})
#define LS_FLOAT64 ((LsType){LS_TYPE_FLOAT, 64, 1})
#define LS_HANDLE ((LsType){LS_TYPE_HANDLE, 64, 1})

static inline gboolean ls_type_equal(LsType a, LsType b) {
  return a.kind == b.kind && a.bits == b.bits && a.lanes == b.lanes;
}

static inline gboolean ls_type_is_integer(LsType type) {
  return type.kind == LS_TYPE_INT || type.kind == LS_TYPE_UINT;
}

static inline gboolean ls_type_is_float(LsType type) {
  return type.kind >= LS_TYPE_FLOAT && type.kind <= LS_TYPE_FLOAT_E5M2;
}

/* A signed scalar of 32 or 64 bits. Arithmetic on these is taken not to overflow. */
static inline gboolean ls_type_is_index(LsType type) {
  return type.kind == LS_TYPE_INT && type.bits >= 32 && type.lanes == 1;
}

static inline LsType ls_type_with_lanes(LsType type, int lanes) {
  return (LsType){type.kind, type.bits, lanes};
}

gboolean ls_type_parse(const char *name, LsType *type);
const char *ls_type_name(LsArena *arena, LsType type);
int ls_type_bytes(LsType type);

/* The type in which TVM combines two operands: floats win over integers, wide over narrow. */
LsType ls_type_common(LsType a, LsType b);

/* @value as an integer or boolean @type holds it, wrapped to its width. */
gint64 ls_type_wrap(LsType type, gint64 value);
