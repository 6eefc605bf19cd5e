/* The picture of an operator graph. */
#pragma once

#include "ir/graph/op-graph.h"
#include "render/graph/picture.h"

LsPicture *ls_picture_of_operators(LsArena *arena, const LsOpGraph *graph);
