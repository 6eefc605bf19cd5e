/* The modelled cost of any scheduled program, read from its loops. */
#pragma once

#include "ir/exec/arguments.h"
#include "ir/tiling/machine.h"

/* What a symbolic size is taken to be where the caller gives no value. */
#define LS_ASSUMED_SIZE 1024

/* The part of a buffer that one full tile touches. */
typedef struct {
  const LsBuffer *buffer;
  LsIntegers shape;              /* of the part, halo included */
  gboolean is_loaded, is_stored; /* neither, if it lives and dies within a tile */
  gint64 bytes;                  /* in the local buffer, with padding and double buffering */
} LsFootprint;
typedef LS_LIST(LsFootprint) LsFootprints;

typedef struct {
  LsCost cost;
  LsFootprints footprints; /* of the nest that needs the most buffer */
} LsEstimate;

/* The extents of all that a block computes, where its own axes span only one tile of that. */
typedef struct {
  LsId block;
  LsExprs extents;
} LsFullDomain;
typedef LS_LIST(LsFullDomain) LsFullDomains;

/* A program, and how to see it as tiles. */
typedef struct {
  const LsFunc *func; /* NULL if the schedule was refused */
  /* The outer loops of its splits. A tile is one iteration of the innermost of these around a
   * statement. A nest with none of them is cut at the outermost loop whose iterations fit,
   * unless it holds a block that is listed here: it is then one tile. */
  LsIds tile_loops;
  LsFullDomains domains; /* against which recomputation is counted */
} LsTiledProgram;

/* Parallel loops and loops bound to `blockIdx` are spread over the cores. Takes time in proportion
 * to the program's text, not to its extents. Any thread may call it. */
LsEstimate ls_estimate(LsArena *arena, const LsMachine *machine, LsTiledProgram program,
                       LsSizes sizes);
