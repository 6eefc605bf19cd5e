/* What names stand for. These printers access one allocation through its buffer, through its data
 * pointer with a flat index, and through aliases declared in mid-statement; each way is a view. */
#include "ir/core/fold.h"
#include "ir/text/legacy/reader.h"

LsLegacyName *ls_legacy_lookup(LsLegacyReader *reader, const char *name) {
  return g_hash_table_lookup(reader->names, name);
}

LsLegacyName *ls_legacy_define(LsLegacyReader *reader, const char *name, LsLegacyName meaning) {
  LsLegacyName *copy = ls_arena_copy(reader->arena, &meaning, sizeof meaning);
  g_hash_table_insert(reader->names, (void *)name, copy);
  return copy;
}

const LsVar *ls_legacy_define_var(LsLegacyReader *reader, const char *name, LsType type) {
  return ls_legacy_define(reader, name, (LsLegacyName){.var = ls_var(reader->arena, name, type)})
      ->var;
}

LsLegacyStorage *ls_legacy_define_storage(LsLegacyReader *reader, LsBuffer fields) {
  if (!fields.scope)
    fields.scope = g_hash_table_lookup(reader->scopes, fields.name);
  LsLegacyStorage *storage = ls_new(reader->arena, LsLegacyStorage);
  /* A guessed buffer's shape is filled in as the text is read, before anyone else sees it. */
  storage->buffer = (LsBuffer *)ls_buffer_new(reader->arena, fields);
  ls_legacy_define(reader, fields.name,
                   (LsLegacyName){storage->buffer->data, storage->buffer, storage});
  return storage;
}

LsType ls_legacy_type(LsLegacyReader *reader) {
  LsType type = LS_INT32;
  if (!ls_type_parse(ls_legacy_take(reader, LS_LEGACY_NAME), &type))
    reader->failed = TRUE;
  return type;
}

/* `(float32)` or `(shared float32)`, after the word `Pointer`. */
static void read_pointer(LsLegacyReader *reader, LsBuffer *fields) {
  ls_legacy_expect(reader, "(");
  const char *first = ls_legacy_take(reader, LS_LEGACY_NAME);
  if (!ls_type_parse(first, &fields->type)) {
    fields->scope = first;
    fields->type = ls_legacy_type(reader);
  }
  ls_legacy_expect(reader, ")");
}

static LsLegacyStorage *guess_storage(LsLegacyReader *reader, LsBuffer fields) {
  LsLegacyStorage *storage = ls_legacy_define_storage(reader, fields);
  storage->is_guessed = TRUE;
  return storage;
}

static const LsBuffer *view_of(LsLegacyReader *reader, LsLegacyStorage *storage, LsBuffer fields) {
  LsBuffers candidates = ls_list_copy(reader->arena, storage->views);
  ls_list_insert(reader->arena, &candidates, 0, storage->buffer);
  LS_EACH (buffer, candidates)
    if (ls_type_equal(buffer->type, fields.type) && ls_exprs_equal(buffer->shape, fields.shape) &&
        ls_exprs_equal(buffer->strides, fields.strides))
      return buffer;
  fields.data = storage->buffer->data;
  fields.scope = storage->buffer->scope;
  ls_list_push(reader->arena, &storage->views, ls_buffer_new(reader->arena, fields));
  return ls_list_last(storage->views);
}

static void read_buffer_options(LsLegacyReader *reader, LsBuffer *fields) {
  while (ls_legacy_more(reader, ")")) {
    const char *option = ls_legacy_take(reader, LS_LEGACY_NAME);
    ls_legacy_expect(reader, "=");
    const LsExpr *value = ls_legacy_expr(reader);
    if (g_str_equal(option, "scope") && value->kind == LS_EXPR_STRING)
      fields->scope = value->name;
    else if (g_str_equal(option, "elem_offset") && !ls_expr_is_int(value, 0))
      fields->elem_offset = value;
    else if (g_str_equal(option, "offset_factor") && value->kind == LS_EXPR_INT)
      fields->offset_factor = (int)CLAMP(value->value, 0, G_MAXINT);
  }
}

LsLegacyName *ls_legacy_buffer(LsLegacyReader *reader, const char *name) {
  LsBuffer fields = {.name = name};
  ls_legacy_expect(reader, "(");
  const char *data = ls_legacy_take(reader, LS_LEGACY_NAME);
  gboolean is_new = ls_legacy_accept(reader, ":");
  if (is_new && ls_legacy_accept(reader, "Pointer"))
    read_pointer(reader, &fields);
  else if (is_new)
    ls_legacy_type(reader);
  ls_legacy_expect(reader, ",");
  fields.type = ls_legacy_type(reader);
  for (int i = 0; i < 2 && !ls_legacy_at(reader, ")"); i++) {
    ls_legacy_expect(reader, ",");
    ls_legacy_expect(reader, "[");
    *(i == 0 ? &fields.shape : &fields.strides) = ls_legacy_exprs(reader, "]");
  }
  read_buffer_options(reader, &fields);

  const LsLegacyName *pointer = is_new ? NULL : ls_legacy_lookup(reader, data);
  LsLegacyStorage *storage = pointer ? pointer->storage : NULL;
  if (storage)
    return ls_legacy_define(
        reader, name, (LsLegacyName){pointer->var, view_of(reader, storage, fields), storage});
  storage = ls_legacy_define_storage(reader, fields);
  ls_list_push(reader->arena, &reader->outer_storage, storage);
  ls_legacy_define(reader, data, *ls_legacy_lookup(reader, name));
  return ls_legacy_lookup(reader, name);
}

LsLegacyName *ls_legacy_declaration(LsLegacyReader *reader, const char *name) {
  /* In a slice such as `A[i:i + 4]`, the colon is no declaration. */
  LsLegacyToken colon = reader->token;
  gboolean is_spaced = reader->text.source->text[colon.end] == ' ';
  if (!is_spaced || !ls_legacy_accept(reader, ":"))
    return ls_legacy_lookup(reader, name);
  if (ls_legacy_accept(reader, "Buffer"))
    return ls_legacy_buffer(reader, name);
  if (ls_legacy_accept(reader, "Pointer")) {
    LsBuffer fields = {.name = name};
    read_pointer(reader, &fields);
    guess_storage(reader, fields);
  } else {
    ls_legacy_define_var(reader, name, ls_legacy_type(reader));
  }
  return ls_legacy_lookup(reader, name);
}

/* Makes a guessed buffer large enough for @indices. A size that has no bound becomes a symbol. */
static void grow(LsLegacyReader *reader, LsLegacyStorage *storage, LsExprs indices) {
  LsArena *arena = reader->arena;
  LsBuffer *buffer = storage->buffer;
  if (buffer->shape.len == 0 && !ls_list_has(reader->outer_storage, storage)) {
    ls_list_push(arena, &reader->outer_storage, storage);
    while (buffer->shape.len < indices.len)
      ls_list_push(arena, &buffer->shape, ls_int(arena, LS_INT32, 1));
    buffer->shape = ls_list_copy(arena, buffer->shape);
  }
  for (int i = 0; i < MIN(indices.len, buffer->shape.len); i++) {
    const LsExpr **extent = &buffer->shape.items[i];
    gint64 last = ls_bounds(reader->known, indices.items[i]).max;
    if ((*extent)->kind != LS_EXPR_INT)
      continue;
    if (last >= G_MAXINT32)
      *extent = ls_var(arena, ls_format(arena, "%s_size", buffer->name), LS_INT32);
    else if (last >= (*extent)->value)
      *extent = ls_int(arena, LS_INT32, last + 1);
  }
}

const LsBuffer *ls_legacy_accessed(LsLegacyReader *reader, const char *name, LsExprs indices,
                                   LsType type) {
  LsArena *arena = reader->arena;
  LS_EACH (index, indices)
    reader->failed |= !ls_type_is_integer(index->type);
  if (reader->failed)
    return NULL;
  const LsLegacyName *meaning = ls_legacy_lookup(reader, name);
  if (!meaning || !meaning->storage) {
    guess_storage(reader, (LsBuffer){.name = name, .type = ls_type_with_lanes(type, 1)});
    meaning = ls_legacy_lookup(reader, name);
  }
  if (meaning->storage->is_guessed)
    grow(reader, meaning->storage, indices);
  const LsBuffer *buffer = meaning->buffer;
  if (buffer->shape.len == indices.len)
    return buffer;
  if (indices.len != 1) {
    reader->failed = TRUE;
    return NULL;
  }
  const LsExpr *size = ls_number(arena, ls_type_with_lanes(indices.items[0]->type, 1), 1);
  LS_EACH (extent, buffer->shape)
    size = ls_mul(arena, size, extent);
  LsBuffer flat = {.name = name, .type = buffer->type, .shape = LS_LIST_OF(LsExprs, size)};
  return view_of(reader, meaning->storage, flat);
}

const LsStmt *ls_legacy_declare_views(LsLegacyReader *reader, const LsLegacyStorage *storage,
                                      const LsStmt *body) {
  LS_EACH (view, storage->views)
    body =
        ls_stmt_new(reader->arena, (LsStmt){.kind = LS_STMT_DECLARE, .buffer = view, .body = body});
  return body;
}
