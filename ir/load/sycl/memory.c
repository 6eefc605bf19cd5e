#include "ir/load/sycl/reader.h"

static LsAddress new_thing(LsSyclReader *reader, int birth, gboolean is_fresh) {
  LsThing *thing = ls_new(reader->path.arena, LsThing);
  thing->id = ++reader->path.clock;
  thing->origin = (LsPointerOrigin){birth < 0 ? thing->id : birth, is_fresh};
  return (LsAddress){.origin = &thing->origin};
}

LsAddress ls_sycl_unknown(LsSyclReader *reader) {
  return new_thing(reader, -1, FALSE);
}

LsAddress ls_sycl_fresh(LsSyclReader *reader) {
  return new_thing(reader, -1, TRUE);
}

LsThing *ls_sycl_thing(LsSyclReader *reader, LsAddress value) {
  return (LsThing *)(value.origin ? value : ls_sycl_unknown(reader)).origin;
}

static LsAddress interned(LsSyclReader *reader, const char *key, int birth, gboolean is_fresh) {
  const LsPointerOrigin *origin = g_hash_table_lookup(reader->path.things, key);
  if (!origin) {
    origin = new_thing(reader, birth, is_fresh).origin;
    g_hash_table_insert(reader->path.things, (char *)key, (void *)origin);
  }
  return (LsAddress){.origin = origin};
}

LsAddress ls_sycl_named(LsSyclReader *reader, const char *key, gboolean is_fresh) {
  return interned(reader, key, -1, is_fresh);
}

const char *ls_sycl_key(LsSyclReader *reader, LsAddress value) {
  return ls_format(reader->path.arena, "#%d%+" G_GINT64_FORMAT "%s",
                   value.origin ? ls_sycl_thing(reader, value)->id : 0, value.offset,
                   value.rest ? value.rest : "");
}

static const char *place_key(LsSyclReader *reader, LsAddress place) {
  const char *key = ls_sycl_key(reader, place);
  return place.rest
             ? ls_format(reader->path.arena, "%s@%d", key, ls_sycl_thing(reader, place)->n_writes)
             : key;
}

static void put(LsSyclReader *reader, LsAddress place, LsAddress value) {
  g_hash_table_insert(reader->path.memory, (char *)place_key(reader, place),
                      ls_arena_copy(reader->path.arena, &value, sizeof value));
}

/* What has never been stored was there as long as its place, and so is older than later things. */
LsOperand ls_sycl_load(LsSyclReader *reader, LsAddress place) {
  const LsAddress *stored = g_hash_table_lookup(reader->path.memory, place_key(reader, place));
  if (stored)
    return (LsOperand){*stored, place};
  const LsThing *holder = ls_sycl_thing(reader, place);
  LsAddress value = new_thing(reader, holder->n_writes > 0 ? -1 : holder->origin.birth, FALSE);
  ls_sycl_thing(reader, value)->name = holder->name;
  put(reader, place, value);
  return (LsOperand){value, place};
}

void ls_sycl_store(LsSyclReader *reader, LsAddress place, LsAddress value) {
  if (!place.origin)
    return;
  LsThing *holder = ls_sycl_thing(reader, place), *thing = ls_sycl_thing(reader, value);
  holder->n_writes++;
  thing->name = thing->name ? thing->name : holder->name;
  put(reader, place, value);
}

/* Members belong to the object's value, so that copies of a handle share them. */
LsOperand ls_sycl_member(LsSyclReader *reader, LsAddress object, const char *name) {
  const char *key = ls_format(reader->path.arena, "%s.%s", ls_sycl_key(reader, object), name);
  LsAddress place = interned(reader, key, object.origin ? object.origin->birth : 0, TRUE);
  ls_sycl_thing(reader, place)->name = name;
  return ls_sycl_load(reader, place);
}

static const LsScope *find_local(const LsSyclReader *reader, const char *name) {
  const LsScope *scope = reader->path.scope;
  while (scope && !g_str_equal(scope->name, name))
    scope = scope->outer;
  return scope;
}

gboolean ls_sycl_is_local(const LsSyclReader *reader, const char *name) {
  return find_local(reader, name) != NULL;
}

/* A name that is not local is a member inside a method, and otherwise a global. */
LsOperand ls_sycl_variable(LsSyclReader *reader, const char *name) {
  const LsScope *local = find_local(reader, name);
  if (local)
    return ls_sycl_load(reader, local->place);
  gboolean is_global = ls_strings_contain(reader->file->outline.globals, name);
  return ls_sycl_member(reader, is_global ? (LsAddress){0} : reader->path.self, name);
}

void ls_sycl_bind(LsSyclReader *reader, const char *name, LsOperand initial,
                  gboolean is_reference) {
  LsScope scope = {reader->path.scope, name, initial.place};
  if (!is_reference || !initial.place.origin) {
    scope.place = ls_sycl_fresh(reader);
    ls_sycl_thing(reader, scope.place)->name = name;
    put(reader, scope.place, initial.value);
  }
  LsThing *thing = ls_sycl_thing(reader, initial.value);
  thing->name = thing->name ? thing->name : name;
  reader->path.scope = ls_arena_copy(reader->path.arena, &scope, sizeof scope);
}

LsAddress ls_sycl_add(LsSyclReader *reader, LsAddress a, LsAddress b) {
  if (ls_sycl_is_number(a) && !ls_sycl_is_number(b))
    return ls_sycl_add(reader, b, a);
  a.offset = (gint64)((guint64)a.offset + b.offset);
  b.offset = 0;
  if (ls_sycl_is_number(b))
    return a;
  /* The sum is named anew each time, so that its text cannot grow without bound. */
  const char *sum =
      ls_format(reader->path.arena, "%s+%s", a.rest ? a.rest : "", ls_sycl_key(reader, b));
  a.rest = ls_sycl_key(reader, ls_sycl_named(reader, sum, FALSE));
  return a;
}

void ls_sycl_append(LsSyclReader *reader, LsAddress list, LsAddress item) {
  LsOperand size = ls_sycl_member(reader, list, "size");
  ls_sycl_store(reader, ls_sycl_add(reader, list, size.value), item);
  size.value.offset++;
  ls_sycl_store(reader, size.place, size.value);
}
