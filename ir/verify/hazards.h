/* Faults that show as points of a model's sets and relations. */
#pragma once

#include "ir/verify/model.h"

typedef struct {
  LsArena *arena;
  LsSolver *solver;
  LsModel *model;
} LsInquiry;

/* Each adds a fault, with the first point as its witness, if there is any point; and says whether.
 * @pairs relates iterations of @first to those of @second; @loop may be NULL. */
gboolean ls_inquire_iterations(LsInquiry inquiry, LsFaultKind kind, const LsUse *use,
                               const LsSet *iterations);
gboolean ls_inquire_pairs(LsInquiry inquiry, LsFaultKind kind, const LsUse *first,
                          const LsUse *second, const LsMap *pairs, const LsStmt *loop);

/* Looks for a pair whose two iterations may run at once. With @unless_owned, it passes over loops
 * that have a copy of the buffer for each iteration. */
void ls_inquire_races(LsInquiry inquiry, const LsUse *first, const LsUse *second,
                      const LsMap *pairs, gboolean unless_owned);

/* Whether a loop around both may run its iterations at once. */
gboolean ls_uses_are_concurrent(const LsUse *first, const LsUse *second);

LsSizes ls_witness_sizes(LsArena *arena, LsWitness point);
