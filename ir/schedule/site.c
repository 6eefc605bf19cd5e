#include "ir/schedule/site.h"

#include "ir/core/fold.h"
#include "ir/core/walk.h"

LsSite ls_site_find(LsArena *arena, const LsFunc *func, LsId id) {
  LsSite site = {.func = func, .path = ls_stmt_path(arena, func->root, id)};
  return ls_site_ancestor(site, site.path.len - 1);
}

LsSite ls_site_in_module(LsArena *arena, const LsModule *module, LsId id) {
  const LsFunc *func;
  return ls_module_find_stmt(module, id, &func) ? ls_site_find(arena, func, id) : (LsSite){0};
}

LsSite ls_site_ancestor(LsSite site, int depth) {
  return (LsSite){depth >= 0 ? site.path.items[depth] : NULL, site.func,
                  ls_list_slice(site.path, 0, depth + 1)};
}

static gboolean is_loop_or_block(const LsStmt *stmt) {
  return stmt->kind == LS_STMT_LOOP || stmt->kind == LS_STMT_BLOCK;
}

LsSite ls_site_parent(LsSite site) {
  int depth = MAX(site.path.len - 2, -1);
  while (depth >= 0 && !is_loop_or_block(site.path.items[depth]))
    depth--;
  return ls_site_ancestor(site, depth);
}

LsSite ls_site_scope(LsSite site) {
  do
    site = ls_site_parent(site);
  while (site.stmt && site.stmt->kind != LS_STMT_BLOCK);
  return site;
}

LsSite ls_site_common(LsSite a, LsSite b) {
  int common = -1;
  for (int i = 0; i < MIN(a.path.len, b.path.len) && a.path.items[i] == b.path.items[i]; i++)
    if (is_loop_or_block(a.path.items[i]))
      common = i;
  return ls_site_ancestor(a, common);
}

gboolean ls_site_is_within(LsSite site, const LsStmt *outer) {
  return ls_list_has(site.path, outer);
}

LsStmts ls_site_loops(LsArena *arena, LsSite site, const LsStmt *outer) {
  LsStmts loops = {0};
  for (site = ls_site_parent(site);
       site.stmt && site.stmt->kind == LS_STMT_LOOP && site.stmt != outer;
       site = ls_site_parent(site))
    ls_list_insert(arena, &loops, 0, site.stmt);
  return loops;
}

static gboolean threads_share(const char *storage_scope, const char *thread) {
  if (g_str_has_prefix(storage_scope, "warp"))
    return g_str_equal(thread, "threadIdx.x");
  return g_str_has_prefix(storage_scope, "shared") && !g_str_has_prefix(thread, "blockIdx");
}

LsDomain ls_site_domain(LsArena *arena, LsSite site, const LsStmt *outer,
                        const char *storage_scope) {
  LsStmts near = ls_site_loops(arena, site, outer);
  LsStmts loops = {0};
  LS_EACH (stmt, site.path) {
    gboolean is_shared = storage_scope && stmt->kind == LS_STMT_LOOP &&
                         stmt->loop.kind == LS_LOOP_THREAD &&
                         threads_share(storage_scope, stmt->loop.thread);
    if (is_shared || ls_list_has(near, stmt))
      ls_list_push(arena, &loops, stmt);
  }
  return ls_domain_of_loops(arena, loops);
}

LsKnown ls_site_known(LsArena *arena, LsSite site) {
  LsKnown known = ls_known_sizes(arena, site.func);
  LS_EACH (stmt, site.path)
    known = ls_known_inside(known, stmt);
  return known;
}

LsBuffers ls_site_buffers(LsArena *arena, LsSite site) {
  LsBuffers buffers = {0};
  LS_EACH (param, site.func->params)
    if (param.buffer)
      ls_list_push(arena, &buffers, param.buffer);
  LS_EACH (stmt, site.path) {
    if (stmt->kind != LS_STMT_BLOCK)
      continue;
    ls_list_extend(arena, &buffers, stmt->block.allocations);
    LS_EACH (match, stmt->block.matches)
      ls_list_push(arena, &buffers, match.buffer);
  }
  return buffers;
}

LsSite ls_site_allocator(LsSite site, const LsBuffer *buffer) {
  while (site.stmt &&
         !(site.stmt->kind == LS_STMT_BLOCK && ls_list_has(site.stmt->block.allocations, buffer)))
    site = ls_site_scope(site);
  return site;
}
