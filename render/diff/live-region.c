#include "render/diff/live-region.h"

#include "ir/arith/interval.h"
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/core/substitute.h"

/* The blocks that name @buffer in their regions and lie in no other that does. */
static LsNodes users_of(LsArena *arena, const LsTree *tree, const LsBuffer *buffer) {
  LsNodes users = {0};
  LS_EACH (node, ls_list_slice(tree->nodes, 1, tree->nodes.len)) {
    if (!ls_node_is(node, LS_STMT_BLOCK) ||
        (users.len > 0 && ls_node_contains(ls_list_last(users), node)))
      continue;
    if (ls_regions_find(node->stmt->block.reads, buffer) ||
        ls_regions_find(node->stmt->block.writes, buffer))
      ls_list_push(arena, &users, node);
  }
  return users;
}

static LsKnown known_inside(LsArena *arena, const LsNode *node) {
  return node ? ls_known_inside(known_inside(arena, node->parent), node->stmt)
              : ls_known_new(arena);
}

/* The indices that @range of block @writer covers in one run of @home. */
static LsInterval relax_up_to(LsKnown known, const LsNode *home, const LsNode *writer,
                              LsRange range) {
  LsStmts loops = {0};
  for (const LsNode *node = writer; node != home; node = node->parent) {
    if (ls_node_is(node, LS_STMT_LOOP)) {
      ls_list_insert(known.arena, &loops, 0, node->stmt);
    } else if (ls_node_is(node, LS_STMT_BLOCK)) {
      LsSubst bindings = ls_subst_bindings(known.arena, &node->stmt->block);
      range = ls_substitute_range(known.arena, &bindings, range);
    }
  }
  return ls_relax_range(known, range, ls_domain_of_loops(known.arena, loops));
}

static gint64 live_extent(LsKnown known, const LsNode *home, LsNodes users, const LsBuffer *buffer,
                          int axis) {
  LsInterval hull = {0};
  gboolean first = TRUE;
  LS_EACH (user, users) {
    const LsRegion *written = ls_regions_find(user->stmt->block.writes, buffer);
    if (!written)
      continue;
    LsInterval interval = relax_up_to(known, home, user, written->ranges.items[axis]);
    hull = first ? interval : ls_interval_hull(known, hull, interval);
    first = FALSE;
  }
  const LsExpr *whole = buffer->shape.items[axis];
  LsRange range = ls_interval_to_range(known, hull, ls_range_to(known.arena, whole));
  return MIN(ls_bounds(known, ls_simplify(known, range.extent)).max, ls_bounds(known, whole).max);
}

gint64 ls_live_elements(LsArena *arena, const LsTree *tree, const LsBuffer *buffer) {
  LsNodes users = users_of(arena, tree, buffer);
  if (users.len == 0)
    return 0;
  const LsNode *home = users.items[0]->parent;
  while (!ls_node_contains(home, ls_list_last(users)))
    home = home->parent;

  LsKnown known = known_inside(arena, home);
  gint64 elements = 1;
  for (int axis = 0; axis < buffer->shape.len; axis++) {
    gint64 extent = live_extent(known, home, users, buffer, axis);
    if (extent <= 0 || extent >= G_MAXINT32 || __builtin_mul_overflow(elements, extent, &elements))
      return 0;
  }
  return elements;
}
