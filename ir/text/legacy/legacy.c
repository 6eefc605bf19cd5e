/* Finding the IR in a text, and putting its functions together. */
#include "ir/arith/access.h"
#include "ir/core/rewrite.h"
#include "ir/text/legacy/reader.h"

gboolean ls_legacy_find(LsSpan text, guint32 *start) {
  static const char pattern[] =
      "^[ \\t]*+(?:(?:@[\\w.]++ = )?primfn\\(|// attr \\[|attr \\[IterVar\\(|"
      "allocate(?: [\\w.]++\\[\\w++ \\*|\\([\\w.]++: Pointer\\()|"
      "(?:produce [\\w.]++|(?:producer_)?realize [\\w.]++\\([^\\n{]*+|"
      "(?:for|parallel|vectorized|unrolled) \\([\\w.]++(?:: \\w++)?, [^\\n{;]*+) ?\\{)";
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  int offset;
  if (!g_regex_match_full(regex, text.source->text + text.start, text.end - text.start, 0, 0,
                          &match, NULL) ||
      !g_match_info_fetch_pos(match, 0, &offset, NULL))
    return FALSE;
  *start = text.start + offset;
  return TRUE;
}

/* `{handle: buffer, ...}`. Of two maps the second has the logical shapes, so the later one wins. */
static void read_buffer_map(LsLegacyReader *reader, LsParams params) {
  ls_legacy_expect(reader, "{");
  while (ls_legacy_more(reader, "}")) {
    const LsLegacyName *handle = ls_legacy_lookup(reader, ls_legacy_take(reader, LS_LEGACY_NAME));
    ls_legacy_expect(reader, ":");
    const LsLegacyName *buffer =
        ls_legacy_declaration(reader, ls_legacy_take(reader, LS_LEGACY_NAME));
    for (int i = 0; handle && buffer && i < params.len; i++)
      if (params.items[i].var == handle->var)
        params.items[i].buffer = buffer->buffer;
  }
}

static void read_signature(LsLegacyReader *reader, LsFunc *func) {
  ls_legacy_expect(reader, "(");
  while (ls_legacy_more(reader, ")")) {
    const LsLegacyName *param =
        ls_legacy_declaration(reader, ls_legacy_take(reader, LS_LEGACY_NAME));
    if (param)
      ls_list_push(reader->arena, &func->params, (LsParam){.var = param->var});
  }
  if (ls_legacy_accept(reader, "->") && ls_legacy_accept(reader, "("))
    ls_legacy_skip_to(reader, ")");
  else
    ls_legacy_type(reader);

  while (!reader->failed && !ls_legacy_at(reader, "{")) {
    const char *section = ls_legacy_take(reader, LS_LEGACY_NAME);
    ls_legacy_expect(reader, "=");
    if (g_str_equal(section, "attr")) {
      func->attrs = ls_legacy_annotations(reader);
    } else if (g_str_has_suffix(section, "buffer_map")) {
      read_buffer_map(reader, func->params);
    } else {
      ls_legacy_expect(reader, "{");
      while (ls_legacy_more(reader, "}"))
        ls_legacy_declaration(reader, ls_legacy_take(reader, LS_LEGACY_NAME));
    }
  }
}

static const LsStmt *fill_in_regions(LsRewriter *rewriter, const LsStmt *stmt) {
  stmt = ls_rewrite_children(rewriter, stmt);
  if (stmt->kind != LS_STMT_BLOCK || stmt->block.reads.len > 0 || stmt->block.writes.len > 0)
    return stmt;
  return ls_block_with_regions(rewriter->arena, *stmt, (LsBuffers){0});
}

/* Makes the parameter that looks at @storage its owner, and says whether there is one. */
static gboolean claim_for_param(const LsFunc *func, LsLegacyStorage *storage) {
  LS_EACH (param, func->params) {
    if (!param.buffer || param.buffer->data != storage->buffer->data)
      continue;
    int position = ls_list_find(storage->views, param.buffer);
    if (position >= 0)
      storage->views.items[position] = storage->buffer;
    return TRUE;
  }
  return FALSE;
}

/* What nothing allocates is taken for a parameter, unless a signature or its scope rules
 * that out. */
static void finish_func(LsLegacyReader *reader, LsFunc *func, const LsStmt *body) {
  LsArena *arena = reader->arena;
  gboolean has_root = body->kind == LS_STMT_BLOCK && g_str_equal(body->block.name, "root");
  LsStmt root = has_root ? *body : *ls_block(arena, (LsBlock){.name = "root"}, body);
  root.body = ls_rewrite_stmt(&(LsRewriter){.arena = arena, .stmt = fill_in_regions}, root.body);
  LsStrings guessed = {0};
  LS_EACH (storage, reader->outer_storage) {
    const LsBuffer *buffer = storage->buffer;
    if (storage->is_guessed)
      ls_list_push(arena, &guessed, buffer->name);
    gboolean is_param = claim_for_param(func, storage);
    if (!is_param && !reader->has_signature && g_str_equal(buffer->scope, "global"))
      ls_list_push(arena, &func->params, (LsParam){ls_var(arena, buffer->name, LS_HANDLE), buffer});
    else if (!is_param)
      ls_list_push(arena, &root.block.allocations, buffer);
    root.body = ls_legacy_declare_views(reader, storage, root.body);
  }
  func->root = ls_stmt_new(arena, root);
  if (guessed.len == 0)
    return;
  LsDiag *note = ls_diag_new(arena, "input/unsupported", func->span,
                             "the text does not declare %s; sizes and types are guessed from use",
                             ls_strings_quote(arena, guessed, ""));
  note->severity = LS_SEVERITY_NOTE;
  ls_list_push(arena, &reader->diagnostics, note);
}

/* NULL, with nothing taken, if no function starts here. */
static const LsFunc *read_func(LsLegacyReader *reader, gboolean is_first) {
  guint32 before = reader->previous_end;
  LsFunc func = {.name = "main",
                 .span = {reader->text.source, reader->token.start, reader->token.end}};
  g_hash_table_remove_all(reader->names);
  reader->outer_storage.len = 0;
  if (reader->token.kind == LS_LEGACY_NAME &&
      reader->text.source->text[reader->token.start] == '@') {
    const char *name = ls_legacy_take(reader, LS_LEGACY_NAME) + 1;
    if (ls_legacy_accept(reader, "="))
      func.name = name;
    else
      ls_legacy_seek(reader, before);
  }
  reader->has_signature = ls_legacy_accept(reader, "primfn");
  if (!reader->has_signature && !is_first) {
    ls_legacy_seek(reader, before);
    return NULL;
  }
  if (reader->has_signature)
    read_signature(reader, &func);
  const LsStmt *body =
      reader->has_signature ? ls_legacy_braces(reader) : ls_legacy_statements(reader, TRUE);
  if (reader->failed || reader->previous_end == before)
    return NULL;
  finish_func(reader, &func, body);
  return ls_func_new(reader->arena, func);
}

static void report_ending(LsLegacyReader *reader, gboolean read_any) {
  LsArena *arena = reader->arena;
  LsSpan here = {reader->text.source, reader->token.start, reader->token.end};
  gboolean at_end = reader->token.kind == LS_LEGACY_END;
  LsDiag *error = NULL;
  if (reader->too_deep)
    error = ls_diag_new(arena, "input/too-large", here, "the IR is nested more than %d deep",
                        LS_LEGACY_MAX_DEPTH);
  else if (reader->truncated || (reader->failed && at_end))
    error = ls_diag_new(arena, "input/truncated", here, "the text ends in the middle of the IR");
  else if (reader->failed || !read_any)
    error = ls_diag_new(arena, "input/syntax", here, "`%s` does not belong here in printed IR",
                        ls_span_text(arena, here));
  if (error)
    ls_list_push(arena, &reader->diagnostics, error);
}

LsLegacyRead ls_legacy_read(LsArena *arena, LsSpan text) {
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) scopes = g_hash_table_new(g_str_hash, g_str_equal);
  LsLegacyReader reader = {
      .arena = arena, .text = text, .names = names, .scopes = scopes, .known = ls_known_new(arena)};
  ls_legacy_seek(&reader, text.start);

  LsModule module = {0};
  for (const LsFunc *func; (func = read_func(&reader, module.funcs.len == 0));) {
    /* Early releases print every function without a name. */
    LsFunc named = *func;
    if (ls_module_find(&module, func->name))
      named.name = ls_format(arena, "%s_%d", func->name, module.funcs.len);
    ls_list_push(arena, &module.funcs, ls_func_new(arena, named));
  }
  report_ending(&reader, module.funcs.len > 0);
  return (LsLegacyRead){module.funcs.len ? ls_module_new(arena, module) : NULL, reader.token.start,
                        reader.diagnostics};
}
