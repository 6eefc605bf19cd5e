/* Drawing a lesson's figure from a script's timeline. */
#pragma once

#include "app/course/film.h"
#include "app/course/prose.h"
#include "ir/timeline/timeline.h"
#include "render/graph/picture.h"
#include "render/tiles/tour.h"

/* One of these is set. */
typedef struct {
  const char *obstacle;
  LsPicture *picture; /* yet to be laid out */
  const LsTour *tour; /* it has a stop */
  const LsFilm *film;
} LsFigureDrawing;

/* @timeline may be NULL, and must outlive the result. */
LsFigureDrawing ls_figure_draw(LsArena *arena, const LsFigure *figure, const LsTimeline *timeline);

/* 0 unless it is an animation. */
gint64 ls_drawing_count_frames(const LsFigureDrawing *drawing);
LsSketch *ls_drawing_sketch(LsArena *arena, const LsFigureDrawing *drawing, const LsFigure *figure,
                            gint64 frame, double width, gboolean dark);
