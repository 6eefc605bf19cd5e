/* Laying two listings side by side. */
#pragma once

#include "render/diff/match.h"

/* Appends the rows of two functions, whose lines are paired through their nodes. Marks as changed
 * or moved in @matching the statements whose lines turn out to be so. */
void ls_rows_of_match(LsArena *arena, LsMatching *matching, const LsListing *before,
                      const LsListing *after, LsDiffRows *rows);

/* Appends the rows of two texts, whose lines are paired by their words. Either may be NULL. */
void ls_rows_of_text(LsArena *arena, const LsListing *before, const LsListing *after,
                     LsDiffRows *rows);
