/* The picture of an operator graph. */
#pragma once

#include "ir/graph/op-graph.h"
#include "render/graph/picture.h"

LsPicture *ls_picture_of_operators(LsArena *arena, const LsOpGraph *graph);

/* Marks @picture, which is of @after, with what has changed since @before. */
void ls_picture_mark_operators(LsPicture *picture, const LsOpGraph *before, const LsOpGraph *after);
