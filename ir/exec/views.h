/* Which storage an access really touches, through matched buffers, aliases and vector types. */
#pragma once

#include "ir/arith/known.h"

typedef struct {
  const LsBuffer *declared;
  const LsBuffer *plain; /* compact and scalar: the lanes of a vector type are one more axis */
} LsStorage;

/* What is in scope. Copy it on entering a scope, and restore it on leaving. */
typedef struct {
  LS_LIST(LsStorage) storages;
  LsMatches matches;
} LsViews;

typedef struct {
  const LsBuffer *buffer; /* a plain one; NULL if the access could not be resolved */
  LsExprs indices;
} LsElement;

/* Adds storage of @shape for @declared, and returns its plain buffer. */
const LsBuffer *ls_views_add_storage(LsArena *arena, LsViews *views, const LsBuffer *declared,
                                     LsExprs shape);

/* The storage or matched buffer that @buffer shares its data with; NULL if none is in scope. */
const LsBuffer *ls_views_origin(const LsViews *views, const LsBuffer *buffer);

/* Lane @lane of @buffer[@indices]. It fails for an alias of a matched buffer, an alias with
 * elements of another width, or the wrong number of indices. */
LsElement ls_views_resolve(LsKnown known, const LsViews *views, const LsBuffer *buffer,
                           LsExprs indices, const LsExpr *lane);
