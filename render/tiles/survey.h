/* Reading a function into the loops, statements and buffers of a tour. */
#pragma once

#include "render/tiles/tour.h"

/* Fills in @tour from its function. Loops that are the outermost part of a split come out marked as
 * stepped. */
void ls_tour_survey(LsArena *arena, LsTour *tour, LsSizes sizes);
