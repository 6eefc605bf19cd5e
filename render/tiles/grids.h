/* One stop of a tour, with each buffer laid out as a grid. A buffer of many axes shows the two that
 * are tiled. A long axis shows the tiles around the current one, then a gap, then its last tile. */
#pragma once

#include "render/tiles/mosaic.h"
#include "render/tiles/sketch.h"

/* `{0}` and NULL give the defaults. */
typedef struct {
  double width;               /* 900 */
  double height;              /* the grids shrink to fit it, though not past being legible */
  LsStrings buffers;          /* the names of those to show; by default all */
  gboolean hides_temporaries; /* those that only the current nest of loops touches */
  gboolean is_whole;          /* long axes are shown in full, however small that makes the tiles */
} LsGridsOptions;

typedef struct {
  int axis;              /* of the buffer; -1 if it has too few */
  gint64 extent, padded; /* without and with the overhang of its tail */
  gint64 pitch;
  LsAxisWindow window;
  double starts[2]; /* where each part of the window begins */
  double scale;     /* the size of an element */
} LsGridAxis;

typedef struct {
  int buffer;
  LsTiler tiler;
  LsGraphBox frame; /* with the title and the caption */
  LsGraphBox cells;
  LsGridAxis x, y;
  gint64 slice[LS_TOUR_MAX_RANK]; /* the indices along the other axes */
  LsMosaic mosaic;
} LsGrid;

typedef struct {
  const LsTour *tour;
  LsTourStop stop;
  const LsTouched *touches; /* for each buffer of the tour */
  LS_LIST(LsGrid) grids;
  int n_left_out;
  double width, height;
} LsGrids;

/* A function with more buffers than this shows only those of the current nest of loops. */
#define LS_GRIDS_FEW 6

/* An axis of at most this many elements is always shown in full. */
#define LS_GRIDS_SHORT_AXIS 72

/* The room that the parts around the cells take. */
enum {
  LS_GRIDS_MARGIN = 12,
  LS_GRIDS_LINE = 18, /* the heading, the legend, a title or a caption */
  LS_GRIDS_TICKS = 13,
  LS_GRIDS_TICK_SIZE = 9,
  LS_GRIDS_GAP = 12, /* where a part of an axis is left out */
};

/* The tour must have a stop. A grid keeps its place from stop to stop, as long as the function has
 * few enough buffers for all of them to be shown. */
const LsGrids *ls_grids_new(LsArena *arena, const LsTour *tour, gint64 stop,
                            const LsGridsOptions *options_or_null);

typedef struct {
  const LsGrid *grid; /* NULL for none */
  gint64 element[LS_TOUR_MAX_RANK];
} LsGridCell;

LsGridCell ls_grids_cell_at(const LsGrids *grids, LsGraphPoint point);

/* The grid whose frame holds @point, or NULL. */
const LsGrid *ls_grids_grid_at(const LsGrids *grids, LsGraphPoint point);

/* The cell beside @cell that is on view, in the direction (@dx, @dy); itself at an edge. */
LsGridCell ls_grid_cell_moved(LsGridCell cell, int dx, int dy);

/* The first stop of the tile that @cell lies in; -1 if it lies in none. */
gint64 ls_grid_cell_stop(LsGridCell cell);

/* Where the element @index begins, in part @part of the window. */
double ls_grid_axis_place(const LsGridAxis *axis, int part, gint64 index);

/* `{0}` and NULL give the defaults. */
typedef struct {
  gboolean dark;
  LsIds selected;     /* buffers, or blocks that write them, are ringed */
  LsGridCell pointed; /* what it is computed from is lit, in place of the current tile */
  const char *hint;   /* stands beside the legend, if there is room */
} LsGridsStyle;

LsSketch *ls_grids_sketch(LsArena *arena, const LsGrids *grids, const LsGridsStyle *style_or_null);

/* As in "Tile 5 of 12: y_0 = 1, x_0 = 1, on core 2". */
const char *ls_tour_stop_text(LsArena *arena, const LsTour *tour, const LsTourStop *stop);
