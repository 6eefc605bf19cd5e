/* The diff of two operator graphs, on their listings. */
#pragma once

#include "render/diff/diff.h"

/* Appends to the rows, nodes, counts and captions of @diff, and sets its `differs` if they do. */
void ls_diff_graphs(LsArena *arena, const LsOpGraph *before, const LsOpGraph *after, LsDiff *diff);

/* "9 matmul, 3 add and 2 more": the @most commonest of @types, each between two of @quote. */
const char *ls_count_types(LsArena *arena, LsStrings types, int most, const char *quote);
