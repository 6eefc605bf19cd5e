/* The table that the two readers of objects.h share. Up to TVM 0.21 an object is
 * `{"type_key", "attrs"}` and every value is a string; from 0.22 it is `{"type", "data"}`.
 *
 * After a failure, reading goes on with placeholders, and `obstacle` says what it was. */
#pragma once

#include "ir/core/buffer.h"

#include <cJSON.h>

typedef struct {
  const cJSON *json; /* NULL for the null object */
  const void *made;  /* the variable or buffer that it became */
} LsObject;

typedef struct {
  LsArena *arena;
  cJSON *json;
  LS_LIST(LsObject) objects;
  LsObject null;
  gboolean boxes_integers;
  int n_visits, depth;
  const char *obstacle;
} LsObjectTable;

typedef LS_LIST(LsObject *) LsObjects;

/* Returns the root object. ls_object_table_close() frees the JSON. */
LsObject *ls_object_table_open(LsObjectTable *table, LsArena *arena, const char *text);
void ls_object_table_close(LsObjectTable *table);

/* Objects may refer to each other in a circle, so all recursion goes through these. */
gboolean ls_object_enter(LsObjectTable *table);
void ls_object_leave(LsObjectTable *table);
void ls_object_reject(LsObjectTable *table, const LsObject *object);

/* "Add" for "tir.Add"; "" for the null object. */
const char *ls_object_kind(const LsObject *object);
gboolean ls_object_is(const LsObject *object, const char *kind);

LsObject *ls_object_field(LsObjectTable *table, const LsObject *object, const char *name);
gint64 ls_object_number(const LsObject *object, const char *name);
const char *ls_object_text(LsObjectTable *table, const LsObject *string);

/* The items of an array, or the keys and values of a map in turn. */
LsObjects ls_object_items(LsObjectTable *table, const LsObject *container);

const LsExpr *ls_object_expr(LsObjectTable *table, LsObject *object);
LsExprs ls_object_exprs(LsObjectTable *table, const LsObject *array);
const LsBuffer *ls_object_buffer(LsObjectTable *table, LsObject *object);

/* The buffer that a load, a store or a region names. */
const LsBuffer *ls_object_accessed(LsObjectTable *table, const LsObject *access);

/* From 0.27 a buffer is a variable, and its type has the shape. */
gboolean ls_object_is_typed_buffer(LsObjectTable *table, const LsObject *object);
