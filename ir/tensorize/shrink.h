/* TVM shrinks a buffer that the program allocates to what one run of the loop around its users
 * touches. It checks an intrinsic's strides and offsets only after that. */
#pragma once

#include "ir/schedule/site.h"

/* @window, of the block at @tile, as a region of the shrunk buffer. Its buffer is NULL where the
 * new shape cannot be foreseen. */
LsRegion ls_window_once_shrunk(LsArena *arena, LsSite tile, LsRegion window);
