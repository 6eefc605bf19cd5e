/* Reads each function that nothing in the file calls, once for each path through it, and gathers
 * what the paths say about each backward call. */
#include "ir/load/sycl/reader.h"

#define MAX_PATHS 256
#define MAX_DEPTH 200
#define MAX_STEPS 4000000
#define MAX_CALLS 4000

gboolean ls_sycl_choose(LsSyclReader *reader, LsAddress condition) {
  if (ls_sycl_is_number(condition))
    return condition.offset != 0;
  const char *key = ls_sycl_key(reader, condition);
  void *earlier;
  if (g_hash_table_lookup_extended(reader->path.conditions, key, NULL, &earlier))
    return GPOINTER_TO_INT(earlier);
  if (reader->path.n_choices == reader->choices.len)
    ls_list_push(reader->keep, &reader->choices, (LsBranchChoice){.is_taken = TRUE});
  gboolean is_taken = reader->choices.items[reader->path.n_choices++].is_taken;
  g_hash_table_insert(reader->path.conditions, (char *)key, GINT_TO_POINTER(is_taken));
  return is_taken;
}

/* Sets the choices for the next path. FALSE if there is none. */
static gboolean choose_anew(LsSyclReader *reader) {
  while (reader->choices.len > 0 &&
         (!ls_list_last(reader->choices).is_taken || ls_list_last(reader->choices).is_moot))
    reader->choices.len--;
  if (reader->choices.len > 0)
    ls_list_last(reader->choices).is_taken = FALSE;
  return reader->choices.len > 0;
}

void ls_sycl_doubt(LsSyclReader *reader, int at, const char *what) {
  if (!reader->path.doubt)
    reader->path.doubt = ls_format(reader->keep, "%s on line %d", what,
                                   ls_span_position(ls_cpp_place(reader->tokens, at)).line);
}

gboolean ls_sycl_enter(LsSyclReader *reader, int at) {
  if (reader->path.depth >= MAX_DEPTH || --reader->budget < 0 ||
      reader->path.calls.len > MAX_CALLS) {
    ls_sycl_doubt(reader, at, "code as long or as deep as that");
    return FALSE;
  }
  reader->path.depth++;
  return TRUE;
}

void ls_sycl_leave(LsSyclReader *reader) {
  reader->path.depth--;
}

static LsSyclSite *find_site(LsSyclReader *reader, LsSyclCall where, LsHostCallKind kind) {
  g_autoptr(GString) key = g_string_new(NULL);
  LS_EACH (call, reader->path.chain)
    g_string_append_printf(key, "%d ", call.name);
  g_string_append_printf(key, "%d", where.name);
  LsSyclSite *site = g_hash_table_lookup(reader->sites, key->str);
  if (site)
    return site;

  site = ls_new(reader->keep, LsSyclSite);
  *site = (LsSyclSite){.index = reader->file->sites.len, .kind = kind, .root = reader->root};
  ls_list_extend(reader->keep, &site->chain, reader->path.chain);
  ls_list_push(reader->keep, &site->chain, where);
  for (int i = 0; i < site->chain.len; i++)
    site->chain.items[i].args = ls_list_copy(reader->keep, site->chain.items[i].args);
  ls_list_push(reader->keep, &reader->file->sites, site);
  g_hash_table_insert(reader->sites, g_strdup(key->str), site);
  return site;
}

/* Returns the call's site; waits and writes have none. */
LsSyclSite *ls_sycl_record(LsSyclReader *reader, LsSyclCall where, LsHostCall call) {
  gboolean has_site = call.kind != LS_HOST_WAIT && call.kind != LS_HOST_WRITE;
  LsSyclSite *site = has_site ? find_site(reader, where, call.kind) : NULL;
  call.node = site ? site->index : -1;
  call.thread = reader->path.thread;
  ls_list_push(reader->path.arena, &reader->path.calls, call);
  reader->path.n_effects++;
  return site;
}

static LsSyclSite *site_at(const LsSyclReader *reader, int position) {
  return position < 0 ? NULL : reader->file->sites.items[reader->path.calls.items[position].node];
}

static LsSyclVerdict weight_of(LsWorkspaceState state) {
  if (state == LS_WORKSPACE_SAFE)
    return LS_SYCL_SAFE;
  return ls_workspace_is_hazard(state) ? LS_SYCL_HAZARD : LS_SYCL_UNDECIDABLE;
}

/* A loop is there to be run. A path that skips one can cast doubt, and no more. */
static void gather_findings(LsSyclReader *reader) {
  LsHostCalls calls = reader->path.calls;
  gboolean *has_hazard = ls_new_array(reader->path.arena, gboolean, reader->file->sites.len + 1);
  for (int i = 0; i < calls.len; i++) {
    if (calls.items[i].kind != LS_HOST_BACKWARD)
      continue;
    LsSyclSite *site = site_at(reader, i);
    LsWorkspaceUse use = ls_workspace_resolve(calls, i);
    reader->budget -= calls.len / 8;
    has_hazard[site->index] |= ls_workspace_is_hazard(use.state);
    site->doubt = site->doubt ? site->doubt : reader->path.doubt;
    if (reader->path.skips_a_loop && use.meant < 0 && site->finding.meant)
      continue;
    if (weight_of(use.state) > weight_of(site->finding.state) ||
        (site->finding.state == LS_WORKSPACE_SAFE && !site->finding.got))
      site->finding = (LsSyclFinding){use.state, site_at(reader, use.meant),
                                      site_at(reader, use.got), site_at(reader, use.culprit)};
  }
  for (int i = 0; i < calls.len && !reader->path.skips_a_loop; i++)
    if (calls.items[i].kind == LS_HOST_BACKWARD && !has_hazard[calls.items[i].node])
      site_at(reader, i)->is_sometimes_clear = TRUE;
}

static void read_path(LsSyclReader *reader) {
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(GHashTable) memory = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) things = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) conditions = g_hash_table_new(g_str_hash, g_str_equal);
  LsHostThread main_thread = {.joined_at = G_MAXINT};
  reader->path = (__typeof__(reader->path)){.arena = arena,
                                            .memory = memory,
                                            .things = things,
                                            .conditions = conditions,
                                            .thread = &main_thread};
  const LsCppFunction *root = reader->root;
  if (root->is_method)
    reader->path.self = ls_sycl_unknown(reader);
  LsCppRanges params = {0};
  if (root->params >= 0)
    params = ls_cpp_split(arena, reader->tokens, ls_cpp_inside(reader->tokens, root->params));
  LS_EACH (param, params)
    ls_sycl_declare_parameter(reader, param, NULL);
  ls_sycl_run(reader, (LsCppRange){root->body + 1, root->end});
  gather_findings(reader);
  reader->path = (__typeof__(reader->path)){0};
}

static void read_function(LsSyclReader *reader, const LsCppFunction *root) {
  g_hash_table_remove_all(reader->sites);
  reader->root = root;
  reader->choices.len = 0;
  int first = reader->file->sites.len, n_paths = 0;
  gboolean has_more;
  do {
    read_path(reader);
    has_more = choose_anew(reader);
  } while (has_more && ++n_paths < MAX_PATHS && reader->budget > 0);

  for (int i = first; has_more && i < reader->file->sites.len; i++)
    reader->file->sites.items[i]->doubt =
        ls_format(reader->keep, "all the branches of `%s`", root->name);
}

static GHashTable *names_in_bodies(const LsCppOutline *outline) {
  GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
  LS_EACH (function, outline->functions)
    for (int at = function->body; at < function->end; at++)
      if (!ls_cpp_is(outline->tokens, at, function->name))
        g_hash_table_add(names, (char *)outline->tokens.items[at].text);
  return names;
}

static gboolean is_unread_backward(const LsSyclReader *reader, int at) {
  LsHostCallKind kind;
  if (!ls_sycl_is_operator(reader->tokens.items[at].text, &kind) || kind != LS_HOST_BACKWARD ||
      !ls_cpp_in(reader->tokens, at - 1, ". ->") || !ls_cpp_is(reader->tokens, at + 1, "("))
    return FALSE;
  LS_EACH (site, reader->file->sites)
    if (ls_list_last(site->chain).name == at)
      return FALSE;
  return TRUE;
}

/* The function around @at; for a fragment, one made of the statements between the functions. */
static const LsCppFunction *function_around(const LsSyclReader *reader, int at) {
  LsCppFunction fragment = {"(top level)", -1, -1, -1, .end = reader->tokens.len - 1};
  LS_EACH (function, reader->file->outline.functions) {
    if (function->body < at && at < function->end)
      return function;
    if (function->end < at)
      fragment.body = function->end;
    else
      fragment.end = MIN(fragment.end, function->params - 1);
  }
  return ls_arena_copy(reader->keep, &fragment, sizeof fragment);
}

static gboolean has_been_read(const LsSyclFile *file, const LsCppFunction *function) {
  LS_EACH (site, file->sites)
    if (site->root->body == function->body)
      return TRUE;
  return FALSE;
}

/* No backward call may pass for safe by never having been looked at. */
static void read_leftovers(LsSyclReader *reader) {
  for (int at = 0; at < reader->tokens.len; at++) {
    if (!is_unread_backward(reader, at))
      continue;
    const LsCppFunction *function = function_around(reader, at);
    if (!has_been_read(reader->file, function))
      read_function(reader, function);
    if (!is_unread_backward(reader, at))
      continue;
    reader->root = function;
    find_site(reader, (LsSyclCall){.name = at, .close = -1}, LS_HOST_BACKWARD)->doubt =
        "the code up to this call";
  }
}

const LsSyclFile *ls_sycl_read(LsArena *arena, const LsSource *source) {
  LsCppTokens tokens;
  if (!ls_cpp_preprocess(arena, ls_cpp_lex(arena, source), &tokens))
    return NULL;
  ls_cpp_match_brackets(tokens);
  LsSyclFile *file = ls_new(arena, LsSyclFile);
  *file = (LsSyclFile){.source = source, .outline = ls_cpp_outline(arena, tokens)};

  g_autoptr(GHashTable) sites = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) called = names_in_bodies(&file->outline);
  LsSyclReader reader = {
      .keep = arena, .file = file, .tokens = tokens, .sites = sites, .budget = MAX_STEPS};
  LS_EACH (function, file->outline.functions)
    if (!g_hash_table_contains(called, function->name))
      read_function(&reader, function);
  read_leftovers(&reader);
  return file;
}

LsSyclVerdict ls_sycl_verdict(const LsSyclSite *site) {
  LsSyclVerdict verdict = weight_of(site->finding.state);
  if (site->kind != LS_HOST_BACKWARD)
    return LS_SYCL_SAFE;
  gboolean depends_on_path = verdict == LS_SYCL_HAZARD && site->is_sometimes_clear;
  return site->doubt || depends_on_path ? LS_SYCL_UNDECIDABLE : verdict;
}

int ls_sycl_common_calls(const LsSyclSite *a, const LsSyclSite *b) {
  int common = 0;
  while (common + 1 < MIN(a->chain.len, b->chain.len) &&
         a->chain.items[common].name == b->chain.items[common].name)
    common++;
  return common;
}
