/* How a tour divides a buffer into tiles, and which part of a tile is halo. */
#pragma once

#include "render/tiles/cover.h"

enum {
  LS_CORE_NONE = -1, /* the loops are serial */
  LS_CORE_SEVERAL = -2,
};

/* The access whose tiles stand for a buffer's: the most finely tiled, and a write if there
 * is one. */
typedef struct {
  const LsTourStatement *statement;
  const LsTourAccess *access;
} LsTiler;

/* One for each buffer of the tour. */
LsTiler *ls_tour_tilers(LsArena *arena, const LsTour *tour);

/* The distance between neighbouring tiles along @axis; 0 if it is not tiled. */
gint64 ls_tiler_pitch(LsTiler tiler, int axis);

/* The length of @axis with what its last tile overhangs. */
gint64 ls_tiler_padded_extent(const LsTour *tour, LsTiler tiler, int axis);

/* A tile without its halo. Where tiles overlap, each owns a stretch as long as their pitch. */
LsPatches ls_tiler_own_part(LsArena *arena, LsTiler tiler, const LsCover *cover);

typedef struct {
  LsCover cover;
  LsPatches own;
  gint64 core;      /* or one of LS_CORE_* */
  gint64 stop;      /* the first at which it is touched */
  gboolean is_tail; /* a guard cuts it short */
  guint merged;     /* a bit for each axis along which it stands for several tiles */
} LsMosaicTile;
typedef LS_LIST(LsMosaicTile) LsMosaic;

/* The one or two stretches of an axis that are on view. */
typedef struct {
  LsBounds parts[2];
  int n_parts;
  gint64 grain; /* tiles that begin within this many elements are too small to tell apart */
} LsAxisWindow;

/* The tiles that meet @windows, one for each axis; a few thousand at most. A buffer that is
 * allocated inside a loop is taken as it is at @stop. */
LsMosaic ls_tiler_mosaic(LsArena *arena, const LsTour *tour, LsTiler tiler, const LsTourStop *stop,
                         const LsAxisWindow *windows);
