/* The tour of a function: its loops, cut in two at the level of its tiles. The loops above the cut
 * are stepped through, and all that runs below it in one of their iterations is one stop.
 *
 * Nothing is run and no stop is stored, so a tour of a billion tiles is as cheap as one of ten. */
#pragma once

#include "ir/tiling/estimate.h"
#include "render/tiles/formula.h"

enum {
  LS_TOUR_MAX_RANK = 12
};

/* `{0}` and NULL give the defaults. */
typedef struct {
  LsSizes sizes; /* of symbolic extents; the others are LS_ASSUMED_SIZE */
  int cores;     /* that share a parallel loop; by default, one for each of its iterations */
  /* The cut lies below these and the parallel loops. By default they are told from the indices, as
   * the outermost part of every split. */
  LsIds tile_loops;
  LsId level; /* in the nest that has this loop, a tile is one iteration of it instead */
  int depth;  /* or else in every nest, of the loop that is this deep, counted from 1 */
} LsTourOptions;

typedef struct LsTourLoop LsTourLoop;
typedef LS_LIST(LsTourLoop *) LsTourLoops;

/* A stretch of one iteration of a stepped loop: a stepped loop inside it, or else one stop. */
typedef struct {
  const LsTourLoop *loop;
  int first, end; /* statements */
  gint64 offset;  /* the stops before it in the iteration */
} LsTourLeg;

/* A loop counts from 0 in the slot that is its depth. */
struct LsTourLoop {
  const LsStmt *stmt;
  gint64 extent;  /* the greatest, if it varies */
  int first, end; /* the statements in it */
  LsTourLoops inner;
  gboolean is_stepped;

  /* Set if it is stepped. */
  LS_LIST(LsTourLeg) legs;
  gint64 offset, stops_per_iteration;
};

typedef struct {
  const LsBuffer *buffer;
  LsIntegers shape;
  int depth; /* the number of loops around its allocation */
  gboolean is_written;
} LsTourBuffer;

typedef struct {
  int buffer; /* its position in the tour's list */
  gboolean is_write;
  LsFormulas indices;
  LsFormulas conditions; /* under which it is made */
} LsTourAccess;

/* A store with its loads, or an opaque block with the regions that it declares. */
typedef struct {
  const LsStmt *block;
  LsTourLoops loops;
  LsIntegers extents; /* of its slots: its loops, then the lanes of its vectors and regions */
  LsFormulas guards;  /* the iterations that fail one are a tail */
  LS_LIST(LsTourAccess) accesses;
  int n_stepped;
  gint64 offset; /* of its stop, in an iteration of its innermost stepped loop */
} LsTourStatement;

typedef struct {
  const LsFunc *func;
  LsSizes sizes; /* each symbolic size of the function, with the value that it was given */
  LS_LIST(LsTourBuffer) buffers; /* those in use: inputs first, then in order of writing */
  LS_LIST(LsTourStatement) statements;
  LsTourLoop root; /* runs once, around everything */
  gint64 n_stops;  /* 0 if the function touches no buffer */
  gint64 opening;  /* a good stop to show first: where the most finely tiled nest begins */
  int cores;
} LsTour;

const LsTour *ls_tour_new(LsArena *arena, const LsFunc *func, const LsTourOptions *options_or_null);

typedef struct {
  gint64 index;
  int first, end; /* statements, which have the same stepped loops */
  int n_stepped;
  gint64 values[LS_MAX_SLOTS]; /* of those loops */
} LsTourStop;

/* An @index out of range means the nearest. The tour must have a stop. */
LsTourStop ls_tour_stop(const LsTour *tour, gint64 index);

/* The value that loop number @depth of @statement has at @stop; 0 if it is not stepped there. */
gint64 ls_tour_value_at(const LsTour *tour, const LsTourStop *stop,
                        const LsTourStatement *statement, int depth);

/* The stop at which @statement runs with its stepped loops at @values. */
gint64 ls_tour_index_of(const LsTourStatement *statement, const gint64 *values);

/* The core that runs it there. Each core takes an equal run of consecutive iterations. Blocks and
 * threads of a GPU count as cores. -1 if none of its stepped loops is parallel. */
gint64 ls_tour_core(const LsTour *tour, const LsTourStatement *statement, const gint64 *values);

/* "core", "block" or "thread"; NULL if none of its stepped loops is parallel. */
const char *ls_tour_core_noun(const LsTourStatement *statement);

/* Fills @slots for @statement: its first @n_fixed loops at @values, and the others running. */
void ls_tour_slots(const LsTourStatement *statement, int n_fixed, const gint64 *values,
                   LsBounds *slots);

/* The statement of @stop that stands for it: the last of those that lie deepest. */
const LsTourStatement *ls_tour_main_statement(const LsTour *tour, const LsTourStop *stop);
