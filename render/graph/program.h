/* Pictures of a loop program. */
#pragma once

#include "ir/core/module.h"
#include "render/graph/picture.h"

/* Blocks and the buffers between them. Loops that several blocks share are frames round them. */
LsPicture *ls_picture_of_dataflow(LsArena *arena, const LsFunc *func);

/* Loops and blocks as they nest, with each temporary buffer at the loop that holds all its uses. */
LsPicture *ls_picture_of_loop_tree(LsArena *arena, const LsFunc *func);
