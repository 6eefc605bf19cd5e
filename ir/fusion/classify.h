/* Telling what one statement of a function computes. */
#pragma once

#include "ir/fusion/operator.h"

/* Fills in the kind, type, obstacle, block and loops of @op, from its nest. */
void ls_operator_classify(LsArena *arena, LsOperator *op);

/* Makes @op opaque. @obstacle follows its name in a sentence: "overwrites `A`". */
void ls_operator_make_opaque(LsArena *arena, LsOperator *op, const char *obstacle);
