/* The language of goals: measures compared with numbers, and joined by `and`.
 *
 *   live(rows) <= 64 and writes(rows) < 500
 *   loops(Y) == ... 4 *                        `*` is any one extent, `...` any run of them */
#pragma once

#include "app/course/measure.h"

typedef struct LsComparator LsComparator;

typedef struct {
  const LsMeasure *measure;
  LsStrings args;
  const LsComparator *comparator;
  LsIntegers wanted;
} LsCondition;
typedef LS_LIST(LsCondition) LsConditions;

/* Returns NULL, or what is wrong with @text. */
const char *ls_conditions_parse(LsArena *arena, const char *text, LsConditions *conditions);

/* Whether all hold. @account says what was measured, whether they do or not. */
gboolean ls_conditions_hold(LsConditions conditions, const LsSpecimen *specimen,
                            const char **account);
