/* The elements that a stretch of a tour touches, as boxes. Ranges of iterations are halved until
 * what each touches is a box, so the work goes with the shape of the answer and not its size. */
#pragma once

#include "render/tiles/tour.h"

/* A series for each axis of a buffer. */
typedef struct {
  LsSeries *axes;
} LsPatch;
typedef LS_LIST(LsPatch) LsPatches;

typedef struct {
  int rank;
  LsPatches touched; /* they may overlap */
  LsPatches masked;  /* what the iterations of a tail would touch; it may be out of bounds */
  gboolean is_loose; /* it may hold more than is touched: an index is data, or too intricate */
} LsCover;

/* Adds what @access touches as the slots run over their ranges. */
void ls_cover_add(LsArena *arena, LsCover *cover, const LsTour *tour,
                  const LsTourStatement *statement, const LsTourAccess *access,
                  const LsBounds *slots);

/* The least and greatest index along @axis. There must be a patch. */
LsBounds ls_patches_bounds(LsPatches patches, int axis);

gboolean ls_cover_has(const LsCover *cover, const gint64 *element);

/* As in Python: `[8:18, 3]`, or `[0:64:8]`. It is the box around them if there are several. */
const char *ls_cover_text(LsArena *arena, const LsCover *cover);

typedef struct {
  LsCover reads, writes;
} LsTouched;

/* One for each buffer of the tour. */
LsTouched *ls_tour_touches(LsArena *arena, const LsTour *tour, const LsTourStop *stop);

/* For each buffer, the elements that @element of @buffer is computed from, through every stage.
 * For an input, the elements that are computed from it. A buffer that is allocated inside a loop
 * is taken as it is at @stop. */
LsCover *ls_tour_trace(LsArena *arena, const LsTour *tour, const LsTourStop *stop, int buffer,
                       const gint64 *element);
