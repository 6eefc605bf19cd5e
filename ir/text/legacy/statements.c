#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/text/legacy/reader.h"

#include <string.h>

static const LsStmt *read_statement(LsLegacyReader *reader, gboolean is_outermost);

const LsStmt *ls_legacy_braces(LsLegacyReader *reader) {
  ls_legacy_expect(reader, "{");
  const LsStmt *body = ls_legacy_statements(reader, FALSE);
  /* A missing brace at the very end is reported once, and all before it is kept. */
  if (!reader->failed && reader->token.kind == LS_LEGACY_END)
    reader->truncated = TRUE;
  else
    ls_legacy_expect(reader, "}");
  return body;
}

/* What `allocate`, `attr` and `let` govern: a body in braces on their line, or all that follows. */
static const LsStmt *read_governed(LsLegacyReader *reader, gboolean is_outermost) {
  if (!ls_legacy_accept(reader, ";") && !reader->token.starts_line && ls_legacy_at(reader, "{"))
    return ls_legacy_braces(reader);
  return ls_legacy_statements(reader, is_outermost);
}

static const LsExpr *read_integer(LsLegacyReader *reader) {
  const LsExpr *e = ls_legacy_expr(reader);
  reader->failed |= !ls_type_is_integer(e->type) || e->type.lanes > 1;
  return reader->failed ? ls_int(reader->arena, LS_INT32, 1) : e;
}

/* Defines @name while @loop's body is read. The Halide style lets inner names hide outer ones. */
static const LsStmt *read_loop_body(LsLegacyReader *reader, LsLoop loop, const char *name,
                                    gboolean is_outermost) {
  LsKnown outside = reader->known;
  const LsLegacyName *hidden = ls_legacy_lookup(reader, name);
  loop.var = ls_legacy_define_var(reader, name, loop.range.extent->type);
  reader->known = ls_known_range(outside, loop.var, loop.range);
  const LsStmt *body =
      loop.launched ? read_governed(reader, is_outermost) : ls_legacy_braces(reader);
  reader->known = outside;
  if (hidden)
    ls_legacy_define(reader, name, *hidden);
  return ls_stmt_new(reader->arena, (LsStmt){.kind = LS_STMT_LOOP, .loop = loop, .body = body});
}

static const LsStmt *read_loop(LsLegacyReader *reader, LsLoopKind kind) {
  LsArena *arena = reader->arena;
  LsLoop loop = {.kind = kind};
  ls_legacy_expect(reader, "(");
  const char *name = ls_legacy_take(reader, LS_LEGACY_NAME);
  /* Only the `primfn` printers give the type, and only they print the end for the extent. */
  gboolean gives_end = ls_legacy_accept(reader, ":");
  if (gives_end)
    ls_legacy_type(reader);
  ls_legacy_expect(reader, ",");
  loop.range.min = read_integer(reader);
  ls_legacy_expect(reader, ",");
  loop.range.extent = read_integer(reader);
  ls_legacy_expect(reader, ")");
  if ((gives_end || reader->has_signature) && !ls_expr_is_int(loop.range.min, 0))
    loop.range.extent =
        ls_simplify(ls_known_new(arena), ls_sub(arena, loop.range.extent, loop.range.min));
  if (reader->token.kind == LS_LEGACY_STRING) {
    const char *word = ls_legacy_take(reader, LS_LEGACY_STRING);
    for (LsLoopKind other = LS_LOOP_SERIAL; other <= LS_LOOP_THREAD; other++)
      if (g_str_equal(word, ls_loop_kind_name(other)))
        loop.kind = other;
    /* The thread is not printed, though the loop is as a rule named after it. */
    loop.thread = loop.kind == LS_LOOP_THREAD ? name : NULL;
  }
  return read_loop_body(reader, loop, name, FALSE);
}

static const LsStmt *read_branch(LsLegacyReader *reader) {
  const LsExpr *condition = ls_legacy_expr(reader);
  const LsStmt *then = ls_legacy_braces(reader);
  const LsStmt *otherwise = NULL;
  if (ls_legacy_accept(reader, "else"))
    otherwise =
        ls_legacy_at(reader, "if") ? read_statement(reader, FALSE) : ls_legacy_braces(reader);
  return ls_if(reader->arena, condition, then, otherwise);
}

static const LsStmt *allocation(LsLegacyReader *reader, LsBuffer fields, gboolean is_outermost) {
  LsLegacyStorage *storage = ls_legacy_define_storage(reader, fields);
  const LsStmt *body = read_governed(reader, is_outermost);
  return ls_stmt_new(reader->arena,
                     (LsStmt){.kind = LS_STMT_ALLOCATE,
                              .buffer = storage->buffer,
                              .body = ls_legacy_declare_views(reader, storage, body)});
}

/* `allocate(p: Pointer(..), float32, [8]), storage_scope = local;` or `allocate p[float32 * 8]`. */
static const LsStmt *read_allocate(LsLegacyReader *reader, gboolean is_outermost) {
  gboolean is_call = ls_legacy_accept(reader, "(");
  LsBuffer fields = {.name = ls_legacy_take(reader, LS_LEGACY_NAME)};
  if (is_call) {
    ls_legacy_skip_to(reader, ",");
    fields.type = ls_legacy_type(reader);
    ls_legacy_expect(reader, ",");
    ls_legacy_expect(reader, "[");
    fields.shape = ls_legacy_exprs(reader, "]");
    ls_legacy_skip_to(reader, ")");
  } else {
    ls_legacy_expect(reader, "[");
    fields.type = ls_legacy_type(reader);
    ls_legacy_accept(reader, "*");
    ls_list_push(reader->arena, &fields.shape, read_integer(reader));
    ls_legacy_expect(reader, "]");
  }
  if (ls_legacy_accept(reader, ",") && ls_legacy_accept(reader, "storage_scope")) {
    ls_legacy_expect(reader, "=");
    fields.scope = ls_legacy_take(reader, LS_LEGACY_NAME);
  }
  return allocation(reader, fields, is_outermost);
}

/* `realize t([min, extent], ...) {`, or `realize(t, [0:8], True { ... })`. The tensor takes its
 * type and shape from its accesses. */
static const LsStmt *read_realize(LsLegacyReader *reader) {
  gboolean is_call = ls_legacy_accept(reader, "(");
  const char *name = ls_legacy_take(reader, LS_LEGACY_NAME);
  ls_legacy_declaration(reader, name);
  while (!reader->failed && !ls_legacy_at(reader, "{")) {
    ls_legacy_advance(reader);
    reader->failed = reader->token.kind == LS_LEGACY_END || reader->token.starts_line;
  }
  const LsStmt *body = ls_legacy_braces(reader);
  if (is_call)
    ls_legacy_accept(reader, ")");
  return body;
}

/* The name in `iter_var(threadIdx.x, , threadIdx.x)` or `IterVar(t: int32, .., "threadIdx.x")`. */
static const char *word_of(LsArena *arena, const char *node, gboolean last) {
  g_auto(GStrv) words = g_strsplit_set(node, "(),:\" ", -1);
  LsStrings found = {0};
  for (char **word = words; *word; word++)
    if (**word)
      ls_list_push(arena, &found, ls_strdup(arena, *word));
  if (found.len < 2)
    return node;
  return last ? ls_list_last(found) : found.items[1];
}

static const LsStmt *read_attr(LsLegacyReader *reader, gboolean is_outermost) {
  LsArena *arena = reader->arena;
  ls_legacy_expect(reader, "[");
  const char *node = ls_span_text(arena, ls_legacy_skip_to(reader, "]"));
  const char *key = ls_legacy_take(reader, reader->token.kind == LS_LEGACY_STRING ? LS_LEGACY_STRING
                                                                                  : LS_LEGACY_NAME);
  ls_legacy_expect(reader, "=");
  if (g_str_equal(key, "thread_extent") || g_str_equal(key, "virtual_thread")) {
    LsLoop loop = {.kind = LS_LOOP_THREAD, .thread = word_of(arena, node, TRUE), .launched = TRUE};
    loop.range = ls_range_to(arena, read_integer(reader));
    return read_loop_body(reader, loop, word_of(arena, node, FALSE), is_outermost);
  }
  const LsExpr *value = ls_legacy_expr(reader);
  if (g_str_has_suffix(key, "_scope") && value->kind == LS_EXPR_STRING) {
    const char *name = ls_strndup(arena, node, strcspn(node, ":"));
    if (*value->name)
      g_hash_table_insert(reader->scopes, (void *)name, (void *)value->name);
    return read_governed(reader, is_outermost);
  }
  LsStmt fields = {.kind = LS_STMT_ATTR, .attr = {ls_string(arena, node), key, value}};
  fields.body = read_governed(reader, is_outermost);
  return ls_stmt_new(arena, fields);
}

static const LsStmt *read_let(LsLegacyReader *reader, gboolean is_outermost) {
  const char *name = ls_legacy_take(reader, LS_LEGACY_NAME);
  if (ls_legacy_accept(reader, ":"))
    ls_legacy_skip_to(reader, "=");
  else
    ls_legacy_expect(reader, "=");
  const LsExpr *value = ls_legacy_expr(reader);
  const LsVar *var = ls_legacy_define_var(reader, name, value->type);
  if (ls_type_is_index(value->type))
    reader->known = ls_known_range(reader->known, var, ls_range_at(reader->arena, value));
  return ls_let(reader->arena, var, value, ls_legacy_statements(reader, is_outermost));
}

static const LsStmt *read_assert(LsLegacyReader *reader) {
  ls_legacy_expect(reader, "(");
  LsExprs args = ls_legacy_exprs(reader, ")");
  reader->failed |= args.len != 2;
  if (reader->failed)
    return NULL;
  LsStmt fields = {.kind = LS_STMT_ASSERT, .assertion = {args.items[0], args.items[1]}};
  return ls_stmt_new(reader->arena, fields);
}

/* A stage of the Halide style becomes a block, whose regions are filled in at the end. */
static const LsStmt *read_produce(LsLegacyReader *reader) {
  const char *name = ls_legacy_take(reader, LS_LEGACY_NAME);
  return ls_block(reader->arena, (LsBlock){.name = name}, ls_legacy_braces(reader));
}

/* NULL, with nothing taken, unless the line is `name[...] = value` or `name(...) = value`.
 * `name = decl_buffer(...)` only defines a view, and gives an empty sequence. */
static const LsStmt *read_store(LsLegacyReader *reader) {
  LsLegacyToken first = reader->token;
  const char *name = ls_legacy_take(reader, LS_LEGACY_NAME);
  ls_legacy_declaration(reader, name);
  if (ls_legacy_accept(reader, "=")) {
    ls_legacy_expect(reader, "decl_buffer");
    ls_legacy_buffer(reader, name);
    return ls_seq(reader->arena, (LsStmts){0});
  }
  gboolean is_round = ls_legacy_accept(reader, "(");
  if (!is_round)
    ls_legacy_expect(reader, "[");
  LsExprs indices = ls_legacy_exprs(reader, is_round ? ")" : "]");
  if (!ls_legacy_accept(reader, "=")) {
    reader->failed = reader->too_deep;
    ls_legacy_seek(reader, first.start);
    return NULL;
  }
  const LsExpr *value = ls_legacy_expr(reader);
  const LsBuffer *buffer = ls_legacy_accessed(reader, name, indices, value->type);
  return buffer ? ls_store(reader->arena, buffer, indices, value) : NULL;
}

static const LsStmt *read_simple(LsLegacyReader *reader, gboolean is_outermost) {
  const LsStmt *store = read_store(reader);
  if (store || reader->failed)
    return store;
  const LsExpr *value = ls_legacy_expr(reader);
  /* A lone word is prose, and outside any braces so is all that is not an intrinsic's call. */
  gboolean is_call = value->kind == LS_EXPR_CALL && (!is_outermost || strchr(value->name, '_'));
  reader->failed |= !is_call && (is_outermost || !ls_expr_is_int(value, 0));
  return ls_stmt_new(reader->arena, (LsStmt){.kind = LS_STMT_EVALUATE, .value = value});
}

static const LsStmt *read_by_keyword(LsLegacyReader *reader, gboolean is_outermost) {
  static const char *const loop_words[] = {"for", "parallel", "vectorized", "unrolled"};
  for (LsLoopKind kind = LS_LOOP_SERIAL; kind <= LS_LOOP_UNROLLED; kind++)
    if (ls_legacy_accept(reader, loop_words[kind]))
      return read_loop(reader, kind);
  if (ls_legacy_at(reader, "{"))
    return ls_legacy_braces(reader);
  if (ls_legacy_accept(reader, "if"))
    return read_branch(reader);
  if (ls_legacy_accept(reader, "while")) {
    LsStmt fields = {.kind = LS_STMT_WHILE, .value = ls_legacy_expr(reader)};
    fields.body = ls_legacy_braces(reader);
    return ls_stmt_new(reader->arena, fields);
  }
  if (ls_legacy_accept(reader, "allocate"))
    return read_allocate(reader, is_outermost);
  if (ls_legacy_accept(reader, "realize") || ls_legacy_accept(reader, "producer_realize"))
    return read_realize(reader);
  if (ls_legacy_accept(reader, "attr"))
    return read_attr(reader, is_outermost);
  if (ls_legacy_accept(reader, "let"))
    return read_let(reader, is_outermost);
  if (ls_legacy_accept(reader, "assert"))
    return read_assert(reader);
  if (ls_legacy_accept(reader, "produce"))
    return read_produce(reader);
  if (ls_legacy_accept(reader, "block"))
    return ls_legacy_block(reader);
  return read_simple(reader, is_outermost);
}

static const LsStmt *read_statement(LsLegacyReader *reader, gboolean is_outermost) {
  guint32 start = reader->token.start;
  if (!ls_legacy_descend(reader))
    return NULL;
  const LsStmt *stmt = read_by_keyword(reader, is_outermost);
  reader->depth--;
  if (reader->failed || stmt->span.source || stmt->kind == LS_STMT_SEQ)
    return stmt;
  LsStmt fields = *stmt;
  fields.span = (LsSpan){reader->text.source, start, reader->previous_end};
  return ls_stmt_new(reader->arena, fields);
}

/* Keeps the line at @start as it stands, with a body if it opens one. */
static const LsStmt *keep_line(LsLegacyReader *reader, guint32 start) {
  LsSpan span = {reader->text.source, start, start};
  gboolean opens = FALSE;
  ls_legacy_seek(reader, start);
  do {
    opens = ls_legacy_at(reader, "{");
    span.end = opens ? span.end : reader->token.end;
    if (!opens)
      ls_legacy_advance(reader);
  } while (!opens && reader->token.kind != LS_LEGACY_END && !reader->token.starts_line);

  LsDiag *warning = ls_diag_new(reader->arena, "input/unsupported", span,
                                "this line is not understood, and is kept as text");
  warning->severity = LS_SEVERITY_WARNING;
  ls_list_push(reader->arena, &reader->diagnostics, warning);
  LsStmt fields = {.kind = LS_STMT_OPAQUE, .span = span, .text = ls_span_text(reader->arena, span)};
  if (opens && ls_legacy_descend(reader)) {
    fields.body = ls_legacy_braces(reader);
    reader->depth--;
  }
  return ls_stmt_new(reader->arena, fields);
}

const LsStmt *ls_legacy_statements(LsLegacyReader *reader, gboolean is_outermost) {
  LsStmts stmts = {0};
  while (!reader->failed && reader->token.kind != LS_LEGACY_END && !ls_legacy_at(reader, "}")) {
    guint32 before = reader->previous_end;
    guint32 start = reader->token.start;
    const LsStmt *stmt = read_statement(reader, is_outermost);
    if (reader->failed && !reader->too_deep) {
      reader->failed = FALSE;
      if (is_outermost) {
        ls_legacy_seek(reader, before);
        break;
      }
      stmt = keep_line(reader, start);
    }
    ls_list_push(reader->arena, &stmts, stmt);
  }
  return ls_seq(reader->arena, stmts);
}

/* These printers never close a block's brace, but they put braces round a sequence in one. So a
 * block holds a single statement. */
const LsStmt *ls_legacy_block_body(LsLegacyReader *reader) {
  return read_statement(reader, FALSE);
}
