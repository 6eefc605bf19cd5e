/* The table behind dicts, sets, scopes and modules. It keeps its keys in order of insertion. */
#pragma once

#include "ir/python/value.h"

typedef struct {
  LsPyValue key, value; /* the key is absent once removed */
  guint hash;
} LsPyEntry;

/* `{0}` is empty. Dicts and sets point to one; the values of a set are None. */
typedef struct {
  LS_LIST(LsPyEntry) entries;
  int count;
  guint mask;
  int *slots; /* positions in entries, plus one; NULL while a scan is quicker */
} LsPyDict;

/* A new, empty dict or set. */
LsPyValue ls_py_dict_new(LsPy *py, const LsPyType *type);

/* These return absent if there is no such key. */
LsPyValue ls_py_dict_get(LsPy *py, const LsPyDict *dict, LsPyValue key);
LsPyValue ls_py_dict_get_name(const LsPyDict *dict, const LsPyStr *name);
LsPyValue ls_py_dict_remove(LsPy *py, LsPyDict *dict, LsPyValue key);

/* These return the value that was replaced, or absent. */
LsPyValue ls_py_dict_set(LsPy *py, LsPyDict *dict, LsPyValue key, LsPyValue value);
LsPyValue ls_py_dict_set_name(LsPy *py, LsPyDict *dict, const LsPyStr *name, LsPyValue value);

/* Adds the entries of a dict, or of an iterable of pairs. */
void ls_py_dict_update(LsPy *py, LsPyDict *dict, LsPyValue other);

/* The entry at or after @cursor, which starts at 0; NULL at the end. */
const LsPyEntry *ls_py_dict_next(const LsPyDict *dict, gint64 *cursor);

guint ls_py_hash(LsPy *py, LsPyValue value);
