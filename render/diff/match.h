/* Deciding which statement, buffer and variable of one function is which of another. */
#pragma once

#include "render/diff/tree.h"

typedef struct {
  LsArena *arena;
  LsTree *before, *after;
  /* The id of a matched statement, buffer or variable → its partner's id. */
  GHashTable *forward, *backward;
} LsMatching;

/* Sets each node's partner and kin, and marks those that were inserted, removed or nested
 * elsewhere, and the loops and buffers that changed. */
LsMatching *ls_match_funcs(LsArena *arena, const LsFunc *before, const LsFunc *after,
                           LsLinks links);

/* What @id of the earlier function is called in the later one, or 0. */
LsId ls_matching_follow(const LsMatching *matching, LsId id);

/* The first step of ls_match_funcs(): partners and kin of statements. */
void ls_match_statements(LsMatching *matching, LsLinks links);
