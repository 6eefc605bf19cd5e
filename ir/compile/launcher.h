/* The C of a kernel whose shapes, and so whose tiles, are known only at run time. */
#pragma once

#include "ir/compile/compile.h"

/* @kernel with a parameter `tile_AXIS`, after its own, for each parallel axis; NULL if the
 * primitives refuse that. It must have a solution. */
const LsFunc *ls_kernel_with_open_tiles(LsArena *arena, const LsKernel *kernel);

/* That function as `run_NAME`, and `NAME_launch`, which takes the kernel's own parameters and gets
 * the rest from the tiling source's `NAME_tiling`. NULL if there is no such C. */
const char *ls_launcher_source(LsArena *arena, const LsKernel *kernel, const char *name);
