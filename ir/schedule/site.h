/* A statement's place in its function. A block's scope is the nearest block around it. */
#pragma once

#include "ir/arith/interval.h"
#include "ir/core/module.h"

typedef struct {
  const LsStmt *stmt;
  const LsFunc *func;
  LsStmts path; /* from the root block down to @stmt */
} LsSite;

/* The site's statement is NULL if there is none with @id. */
LsSite ls_site_find(LsArena *arena, const LsFunc *func, LsId id);
LsSite ls_site_in_module(LsArena *arena, const LsModule *module, LsId id);

/* The site of path[@depth]. */
LsSite ls_site_ancestor(LsSite site, int depth);

/* The nearest block, or the nearest loop or block, above @site. Its statement is NULL at
 * the root. */
LsSite ls_site_scope(LsSite site);
LsSite ls_site_parent(LsSite site);

/* The lowest loop or block that holds both sites or is one of them. */
LsSite ls_site_common(LsSite a, LsSite b);

/* Whether @site is @outer or lies inside it. */
gboolean ls_site_is_within(LsSite site, const LsStmt *outer);

/* The loops around @site, outermost first, up to its scope or to just inside @outer (if not NULL),
 * whichever comes first. */
LsStmts ls_site_loops(LsArena *arena, LsSite site, const LsStmt *outer);

/* The domain of those loops. If @storage_scope is shared between threads, it also has the thread
 * loops further out, since those threads see one and the same buffer. */
LsDomain ls_site_domain(LsArena *arena, LsSite site, const LsStmt *outer,
                        const char *storage_scope);

/* The ranges of all loops and axes from the root down to and including @site. */
LsKnown ls_site_known(LsArena *arena, LsSite site);

/* The parameters, and the buffers that blocks down to and including @site allocate or match. */
LsBuffers ls_site_buffers(LsArena *arena, LsSite site);

/* The block that allocates @buffer, from @site upward; its statement is NULL if there is none. */
LsSite ls_site_allocator(LsSite site, const LsBuffer *buffer);
