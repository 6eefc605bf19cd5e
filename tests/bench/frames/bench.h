/* Times the real window, from an action to the end of the frame that shows its result. */
#pragma once

#include "app/gui/window/window.h"

typedef struct {
  LsWindow *window;
  LsDocument *document;
  const void *before; /* for a scenario to note what was on view before it acted */
} Bench;

typedef void (*BenchAction)(Bench *bench, int round);
typedef gboolean (*BenchCondition)(Bench *bench);

/* Returns after the first frame that is painted while @is_ready holds; NULL always holds. */
void bench_await_frame(Bench *bench, BenchCondition is_ready);

/* Times @act and the frame after it, and prints the seconds on a line. */
void bench_time(Bench *bench, int round, BenchAction act, BenchCondition is_ready);

/* Does so for each of the @rounds, once the window has come to rest. */
void bench_sample(Bench *bench, int rounds, BenchAction act, BenchCondition is_ready);

/* The first widget of @type that is in view, or NULL. */
void *bench_find(Bench *bench, GType type);

/* The diff's rows, to be noted in `before`; and whether others have taken their place. */
const void *bench_rows_on_view(Bench *bench);
gboolean bench_shows_other_rows(Bench *bench);

/* Each starts as the window opens. main.c lists them. */
void bench_first_frame(Bench *bench);
void bench_step(Bench *bench);
void bench_first_picture(Bench *bench);
void bench_pan(Bench *bench);
void bench_slider(Bench *bench);
void bench_scrubber(Bench *bench);
void bench_keystroke(Bench *bench);
void bench_hour_of_edits(Bench *bench);
