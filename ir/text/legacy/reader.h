/* The state that the parts of the legacy reader share.
 *
 * Parsing goes on after a failure, on placeholders and at the end of the text, so that no caller
 * needs to check each step; the statement loop looks at `failed` and recovers. */
#pragma once

#include "ir/arith/known.h"
#include "ir/text/legacy/legacy.h"

#define LS_LEGACY_MAX_DEPTH 400

typedef enum {
  LS_LEGACY_END,
  LS_LEGACY_NAME, /* may hold dots, and start with @ */
  LS_LEGACY_NUMBER,
  LS_LEGACY_STRING,
  LS_LEGACY_SIGN,
} LsLegacyTokenKind;

typedef struct {
  LsLegacyTokenKind kind;
  guint32 start, end;
  gboolean starts_line;
} LsLegacyToken;

/* One allocation or parameter, and the ways in which the text looks at it. */
typedef struct {
  LsBuffer *buffer;
  LsBuffers views;
  gboolean is_guessed; /* never declared: its shape grows with each access */
} LsLegacyStorage;

typedef struct {
  const LsVar *var;
  const LsBuffer *buffer;
  LsLegacyStorage *storage;
} LsLegacyName;

typedef struct {
  LsArena *arena;
  LsSpan text;
  LsLegacyToken token;
  guint32 previous_end;
  gboolean failed, too_deep, truncated;
  int depth;
  gboolean has_signature; /* loops are then (min, end), and otherwise (min, extent) */
  GHashTable *names;      /* of LsLegacyName */
  GHashTable *scopes;     /* storage scopes announced ahead of their allocations */
  LsKnown known;
  LS_LIST(LsLegacyStorage *) outer_storage; /* what no statement allocates */
  LsDiags diagnostics;
} LsLegacyReader;

/* tokens.c */
void ls_legacy_seek(LsLegacyReader *reader, guint32 offset);
void ls_legacy_advance(LsLegacyReader *reader);
gboolean ls_legacy_at(const LsLegacyReader *reader, const char *text);
gboolean ls_legacy_accept(LsLegacyReader *reader, const char *text);
void ls_legacy_expect(LsLegacyReader *reader, const char *text);
/* Takes a token of @kind and gives its text, without quotes for a string. */
const char *ls_legacy_take(LsLegacyReader *reader, LsLegacyTokenKind kind);
/* Whether a list goes on; takes the comma before an item, or @closer after the last. */
gboolean ls_legacy_more(LsLegacyReader *reader, const char *closer);
/* Takes everything up to the @closer that matches an opener already taken. */
LsSpan ls_legacy_skip_to(LsLegacyReader *reader, const char *closer);
gboolean ls_legacy_descend(LsLegacyReader *reader);

/* names.c */
LsLegacyName *ls_legacy_lookup(LsLegacyReader *reader, const char *name);
LsLegacyName *ls_legacy_define(LsLegacyReader *reader, const char *name, LsLegacyName meaning);
const LsVar *ls_legacy_define_var(LsLegacyReader *reader, const char *name, LsType type);
LsLegacyStorage *ls_legacy_define_storage(LsLegacyReader *reader, LsBuffer fields);
/* Reads the `: type` that may follow a name at its first mention, and defines the name by it. */
LsLegacyName *ls_legacy_declaration(LsLegacyReader *reader, const char *name);
/* `(data, type, [shape], [strides], options...)`, which defines the buffer @name. */
LsLegacyName *ls_legacy_buffer(LsLegacyReader *reader, const char *name);
LsType ls_legacy_type(LsLegacyReader *reader);
/* The buffer that `name[indices]` accesses. @type is the best guess if nothing declares it. */
const LsBuffer *ls_legacy_accessed(LsLegacyReader *reader, const char *name, LsExprs indices,
                                   LsType type);
/* @body inside the declarations of @storage's views. */
const LsStmt *ls_legacy_declare_views(LsLegacyReader *reader, const LsLegacyStorage *storage,
                                      const LsStmt *body);

/* expressions.c */
const LsExpr *ls_legacy_expr(LsLegacyReader *reader);
LsExprs ls_legacy_exprs(LsLegacyReader *reader, const char *closer);

/* statements.c: up to a closing brace, or with @is_outermost up to the first line that is no IR. */
const LsStmt *ls_legacy_statements(LsLegacyReader *reader, gboolean is_outermost);
const LsStmt *ls_legacy_braces(LsLegacyReader *reader);
const LsStmt *ls_legacy_block_body(LsLegacyReader *reader);

/* blocks.c: after the word `block`. */
const LsStmt *ls_legacy_block(LsLegacyReader *reader);
LsAnnotations ls_legacy_annotations(LsLegacyReader *reader);
