/* Key-value annotations of loops, blocks and functions. */
#pragma once

#include "ir/core/expr.h"

typedef struct {
  const char *key;
  const LsExpr *value;
} LsAnnotation;
typedef LS_LIST(LsAnnotation) LsAnnotations;

/* NULL if @key is absent. */
const LsExpr *ls_annotations_get(LsAnnotations annotations, const char *key);

/* A copy with @key set to @value, or removed if @value is NULL. */
LsAnnotations ls_annotations_with(LsArena *arena, LsAnnotations annotations, const char *key,
                                  const LsExpr *value);
