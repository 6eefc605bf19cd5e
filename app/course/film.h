/* A run of a program as a film, with a frame for each store and the loads before it. It shows the
 * path that the accesses take through each buffer, and what a toy cache makes of them. */
#pragma once

#include "app/course/measure-run.h"
#include "render/tiles/sketch.h"

typedef struct {
  LsElementAccesses accesses;
  LsIntegers ends;   /* for each frame, the number of accesses up to its end */
  LsBuffers buffers; /* on view */
  LsToyCache cache;  /* empty; of no lines if there is none */
} LsFilm;

/* @names are of the buffers to show; none means all. NULL with @obstacle set if there is nothing to
 * show, or too much. */
const LsFilm *ls_film_new(const LsSpecimen *specimen, LsStrings names, LsToyCache cache,
                          const char **obstacle);

/* Every frame has the same height. */
LsSketch *ls_film_sketch(LsArena *arena, const LsFilm *film, int frame, double width,
                         gboolean dark);
