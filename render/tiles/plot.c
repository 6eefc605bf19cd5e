#include "render/tiles/plot.h"

#include "ir/text/amounts.h"
#include "render/tiles/colours.h"

#include <math.h>
#include <string.h>

#define TEXT_SIZE 10.5
#define TICK_SIZE 9.5
#define LINE 16.0
#define MARGIN 10.0
#define TICK_ROOM 42.0
#define DOT 5.0
#define RING 24.0
#define MIN_RANGE 1.6 /* the greatest value of a scale over its least */
#define REACH 12.0
#define MEASURED_SHARE 0.4 /* of the width */

/* Logarithmic, from @low at @start to @high at @end. */
typedef struct {
  double low, high;
  double start, end;
} Scale;

typedef struct {
  LsGraphBox box;
  Scale x, y;
  gboolean is_measured;
} Panel;

typedef struct {
  LsArena *arena;
  LsPlot plot;
  const LsTileStudy *study;
  const LsTileSurvey *survey;
  LsPlotOptions options;
  LsTileColours colours;
  const LsPalette *palette;
} Plotter;

static double place_on(Scale scale, double value) {
  double share = log(fmax(value, scale.low) / scale.low) / log(scale.high / scale.low);
  return scale.start + fmin(share, 1) * (scale.end - scale.start);
}

static void take_in(Scale *scale, double value) {
  scale->low = scale->high > 0 ? fmin(scale->low, value) : value;
  scale->high = fmax(scale->high, value);
}

/* Leaves room for a ring at both ends. A narrow range is widened, so that it shows a tick or two
 * and noise does not look like a difference. */
static void pad(Scale *scale) {
  double ratio = scale->high / scale->low,
         share = RING / 2 / fmax(fabs(scale->end - scale->start) - RING, RING);
  double factor = fmax(pow(ratio, share), sqrt(MIN_RANGE / ratio));
  scale->low /= factor;
  scale->high *= factor;
}

/* The value of @candidate up the panel; 0 if it has none there. */
static double height_of(const Plotter *self, const Panel *panel, const LsTileCandidate *candidate) {
  if (!candidate || candidate->cost.fit == LS_FIT_REFUSED)
    return 0;
  if (!panel->is_measured)
    return fmax(candidate->cost.cycles, 1);
  return ls_tile_study_measured_seconds(self->study, self->survey, &candidate->choice);
}

static double bytes_of(const LsTileCandidate *candidate) {
  return fmax((double)candidate->cost.buffer_bytes, 1);
}

static LsGraphPoint place_of(const Plotter *self, const Panel *panel,
                             const LsTileCandidate *candidate) {
  return (LsGraphPoint){place_on(panel->x, bytes_of(candidate)),
                        place_on(panel->y, height_of(self, panel, candidate))};
}

static void fit_to(const Plotter *self, Panel *panel, const LsTileCandidate *candidate) {
  if (height_of(self, panel, candidate) <= 0)
    return;
  take_in(&panel->x, bytes_of(candidate));
  take_in(&panel->y, height_of(self, panel, candidate));
}

/* The scales leave out what is being tried, so that they hold still under a slider. */
static Panel new_panel(const Plotter *self, LsGraphBox box, gboolean is_measured) {
  Panel panel = {box,
                 {.start = box.x, .end = box.x + box.width},
                 {.start = box.y + box.height, .end = box.y},
                 is_measured};
  for (int i = 0; i < self->survey->candidates.len && !is_measured; i++)
    fit_to(self, &panel, &self->survey->candidates.items[i]);
  for (int i = 0; i < self->survey->measured.len; i++)
    fit_to(self, &panel, &self->survey->measured.items[i]);
  for (int i = 0; i < LS_N_PICKS; i++)
    fit_to(self, &panel, self->survey->picks[i] ? &self->survey->picks[i]->pick : NULL);
  if (panel.x.high == 0) {
    take_in(&panel.x, 1);
    take_in(&panel.y, 1);
  }
  pad(&panel.x);
  pad(&panel.y);
  return panel;
}

static void add_line(Plotter *self, LsStrokeKind kind, LsGraphBox box, guint32 colour) {
  box.x = box.width == 0 ? floor(box.x) + 0.5 : box.x;
  box.y = box.height == 0 ? floor(box.y) + 0.5 : box.y;
  ls_sketch_add(self->plot.sketch, (LsStroke){kind, box, colour, 1});
}

static LsGraphBox box_around(LsGraphPoint centre, double side) {
  return (LsGraphBox){centre.x - side / 2, centre.y - side / 2, side, side};
}

/* Round values that lie well apart: powers of ten, or finer ones if the range is narrow. */
static void draw_y_ticks(Plotter *self, const Panel *panel) {
  static const double ladders[][11] = {
      {1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8}, {1, 2, 5}, {1, 3}, {1}};
  double decade = panel->box.height / log10(panel->y.high / panel->y.low);
  const double *ladder = ladders[decade > 220 ? 0 : decade > 70 ? 1 : decade > 44 ? 2 : 3];
  guint32 faint = ls_colour_mix(self->palette->background, self->palette->line, 0.22);
  double last = INFINITY;
  for (int power = (int)floor(log10(panel->y.low)); pow(10, power) < panel->y.high; power++) {
    for (const double *rung = ladder; *rung > 0; rung++) {
      double value = *rung * pow(10, power), y = place_on(panel->y, value);
      if (value < panel->y.low || value > panel->y.high || last - y < LINE)
        continue;
      last = y;
      add_line(self, LS_STROKE_LINE, (LsGraphBox){panel->box.x, y, panel->box.width, 0}, faint);
      ls_sketch_text(self->plot.sketch,
                     (LsGraphBox){panel->box.x - TICK_ROOM, y - LINE / 2, TICK_ROOM - 4, LINE},
                     panel->is_measured ? ls_seconds_text(self->arena, value)
                                        : ls_count_text(self->arena, value),
                     TICK_SIZE, LS_TEXT_RIGHT, self->palette->quiet_text);
    }
  }
}

static void draw_x_ticks(Plotter *self, const Panel *panel) {
  static const double room = 52;
  double octave = panel->box.width / log2(panel->x.high / panel->x.low);
  int stride = (int)ceil(room / octave);
  double bottom = panel->box.y + panel->box.height;
  for (int power = 0; power < 62; power += stride) {
    double value = ldexp(1, power), x = place_on(panel->x, value);
    if (value < panel->x.low || value > panel->x.high)
      continue;
    add_line(self, LS_STROKE_LINE, (LsGraphBox){x, bottom, 0, 3}, self->palette->line);
    double left = fmin(x - room / 2, self->options.width - room + 6);
    ls_sketch_text(self->plot.sketch, (LsGraphBox){left, bottom + 1, room, LINE},
                   ls_bytes_text(self->arena, (gint64)value), TICK_SIZE, LS_TEXT_CENTRED,
                   self->palette->quiet_text);
  }
}

static void draw_frame(Plotter *self, const Panel *panel) {
  LsSketch *sketch = self->plot.sketch;
  const LsMachine *machine = self->study->problem->machine;
  LsGraphBox box = panel->box;
  double limit = place_on(panel->x, (double)machine->hardware.buffer_bytes);
  LsGraphBox beyond = {limit, box.y, box.x + box.width - limit, box.height};
  ls_sketch_fill(sketch, beyond, self->colours.untouched);
  draw_y_ticks(self, panel);
  draw_x_ticks(self, panel);
  add_line(self, LS_STROKE_LINE, (LsGraphBox){box.x, box.y + box.height, box.width, 0},
           self->palette->line);
  add_line(self, LS_STROKE_LINE, (LsGraphBox){box.x, box.y, 0, box.height}, self->palette->line);
  if (beyond.width > 1)
    add_line(self, LS_STROKE_DASHES, (LsGraphBox){limit, box.y, 0, box.height},
             self->palette->fault);

  const char *title = panel->is_measured    ? "Measured time, this CPU"
                      : machine->is_nominal ? "Modelled cycles, at nominal rates"
                                            : "Modelled cycles";
  ls_sketch_text(sketch,
                 (LsGraphBox){box.x - TICK_ROOM + MARGIN, box.y - LINE - 2,
                              box.width + TICK_ROOM - MARGIN, LINE},
                 title, TEXT_SIZE, LS_TEXT_BOLD,
                 panel->is_measured ? self->colours.measured : self->palette->text);
  const char *capacity = ls_bytes_text(self->arena, machine->hardware.buffer_bytes);
  ls_sketch_text(sketch, (LsGraphBox){box.x, box.y + box.height + LINE - 2, box.width, LINE},
                 panel->is_measured ? "local buffer used"
                                    : ls_format(self->arena, "local buffer used, of %s", capacity),
                 TEXT_SIZE, LS_TEXT_CENTRED, self->palette->quiet_text);
}

static void add_dot(Plotter *self, LsGraphPoint centre, gboolean fits) {
  LsStroke dot = {LS_STROKE_CIRCLE, box_around(centre, DOT), self->colours.cores[0],
                  .transparency = 0.45};
  if (!fits)
    dot = (LsStroke){LS_STROKE_CIRCLE, box_around(centre, DOT - 1), self->palette->line, 1, 0.3};
  ls_sketch_add(self->plot.sketch, dot);
}

static void add_timed_mark(Plotter *self, LsGraphPoint centre, gboolean is_filled) {
  LsGraphBox box = box_around((LsGraphPoint){round(centre.x), round(centre.y)}, is_filled ? 6 : 8);
  ls_sketch_add(self->plot.sketch, (LsStroke){is_filled ? LS_STROKE_FILL : LS_STROKE_OUTLINE, box,
                                              self->colours.measured, is_filled ? 0 : 1});
}

static void add_ring(Plotter *self, LsGraphPoint centre, double side, guint32 colour) {
  ls_sketch_add(self->plot.sketch,
                (LsStroke){LS_STROKE_CIRCLE, box_around(centre, side), colour, 2});
}

/* They differ in size too, so that all show where they pick the same tiles. */
void ls_plot_add_pick_mark(LsSketch *sketch, int pick, LsGraphPoint centre, gboolean dark) {
  LsTileColours colours = ls_tile_colours(dark);
  LsStroke marks[LS_N_PICKS] = {
      [LS_AXES_REORDER] = {LS_STROKE_DIAMOND, box_around(centre, 15), colours.cores[2]},
      [LS_HIGH_PERF] = {LS_STROKE_TRIANGLE, box_around(centre, 10), colours.cores[1]},
      [LS_PICK_MEASURED] = {LS_STROKE_OUTLINE, box_around(centre, 16), colours.measured, 2.5},
  };
  LsStroke rim = marks[pick];
  rim.box = ls_graph_box_grown(rim.box, 1.5);
  rim.colour = colours.base->background;
  if (pick != LS_PICK_MEASURED)
    ls_sketch_add(sketch, rim);
  ls_sketch_add(sketch, marks[pick]);
}

static LsGraphPoint add_point(Plotter *self, const Panel *panel, const LsTileCandidate *candidate) {
  LsGraphPoint place = place_of(self, panel, candidate);
  ls_list_push(self->arena, &self->plot.points,
               (LsPlotPoint){place, candidate, panel->is_measured});
  return place;
}

static void draw_panel(Plotter *self, const Panel *panel) {
  static const int largest_first[LS_N_PICKS] = {LS_PICK_MEASURED, LS_AXES_REORDER, LS_HIGH_PERF};
  const LsTileSurvey *survey = self->survey;
  draw_frame(self, panel);
  for (int i = 0; i < survey->candidates.len && !panel->is_measured; i++) {
    const LsTileCandidate *candidate = &survey->candidates.items[i];
    if (height_of(self, panel, candidate) > 0)
      add_dot(self, add_point(self, panel, candidate), candidate->cost.fit == LS_FIT_YES);
  }
  for (int i = 0; i < survey->measured.len; i++)
    add_timed_mark(self, add_point(self, panel, &survey->measured.items[i]), panel->is_measured);
  for (int i = 0; i < LS_N_PICKS; i++) {
    const LsTilingSolution *solution = survey->picks[largest_first[i]];
    if (solution && height_of(self, panel, &solution->pick) > 0)
      ls_plot_add_pick_mark(self->plot.sketch, largest_first[i],
                            add_point(self, panel, &solution->pick), self->options.dark);
  }
  if (!panel->is_measured)
    self->plot.sketch->n_still = self->plot.sketch->strokes.len;
  if (height_of(self, panel, self->options.tried) > 0)
    add_ring(self, place_of(self, panel, self->options.tried), RING, self->palette->text);
  if (height_of(self, panel, self->options.pointed) > 0)
    add_ring(self, place_of(self, panel, self->options.pointed), 12, self->colours.lit);
}

/* Writes @words at the start of @line, and takes that off it. Returns where their sample goes. */
static LsGraphPoint add_key(Plotter *self, LsGraphBox *line, const char *words) {
  double width = ls_sketch_text_width(words, TEXT_SIZE, 0);
  LsGraphPoint centre = {line->x + 6, line->y + line->height / 2};
  if (16 + width > line->width)
    return (LsGraphPoint){-LINE, 0};
  ls_sketch_text(self->plot.sketch, (LsGraphBox){line->x + 16, line->y, width, line->height}, words,
                 TEXT_SIZE, 0, self->palette->quiet_text);
  line->x += width + 26;
  line->width -= width + 26;
  return centre;
}

static const char *describe(const Plotter *self, const LsTileCandidate *candidate) {
  LsArena *arena = self->arena;
  double seconds = ls_tile_study_measured_seconds(self->study, self->survey, &candidate->choice);
  return ls_format(arena, "%s: %s%s, %s cycles%s",
                   ls_choice_text(arena, self->study->problem, &candidate->choice),
                   ls_bytes_text(arena, candidate->cost.buffer_bytes),
                   candidate->cost.fit == LS_FIT_YES ? "" : " (does not fit)",
                   ls_count_text(arena, candidate->cost.cycles),
                   seconds > 0 ? ls_format(arena, ", measured %s", ls_seconds_text(arena, seconds))
                               : "");
}

static void draw_legend(Plotter *self) {
  LsGraphBox line = {MARGIN, 4, self->options.width - 2 * MARGIN, LINE};
  if (self->options.pointed) {
    ls_sketch_text(self->plot.sketch, line, describe(self, self->options.pointed), TEXT_SIZE, 0,
                   self->palette->text);
    return;
  }
  gboolean overflows = FALSE;
  int n_refused = 0;
  LS_EACH (candidate, self->survey->candidates) {
    overflows |= candidate.cost.fit == LS_FIT_OVERFLOWS;
    n_refused += candidate.cost.fit == LS_FIT_REFUSED;
  }
  if (self->options.tried)
    add_ring(self, add_key(self, &line, "on view"), 10, self->palette->text);
  add_dot(self, add_key(self, &line, "fits"), TRUE);
  if (overflows)
    add_dot(self, add_key(self, &line, "does not fit"), FALSE);
  if (self->survey->measured.len > 0)
    add_timed_mark(self, add_key(self, &line, "timed"), FALSE);
  const char *count = ls_format(self->arena, "%d candidates", self->survey->candidates.len);
  if (n_refused > 0)
    count = ls_format(self->arena, "%s, %d of them refused", count, n_refused);
  ls_sketch_text(self->plot.sketch, line, count, TEXT_SIZE, LS_TEXT_RIGHT,
                 self->palette->quiet_text);
}

/* Adds lines to the foot of the sketch. */
static void write_paragraph(Plotter *self, const char *text) {
  LsSketch *sketch = self->plot.sketch;
  double left = MARGIN + 22, width = sketch->width - left - MARGIN;
  for (const char *rest = text; *rest;) {
    const char *end = rest + strlen(rest), *space;
    while (ls_sketch_text_width(ls_strndup(self->arena, rest, end - rest), TEXT_SIZE, 0) > width &&
           (space = g_strrstr_len(rest, end - rest, " ")))
      end = space;
    ls_sketch_text(sketch, (LsGraphBox){left, sketch->height, width, LINE},
                   ls_strndup(self->arena, rest, end - rest), TEXT_SIZE, 0, self->palette->text);
    sketch->height += LINE;
    rest = *end ? end + 1 : end;
  }
}

static void explain_picks(Plotter *self) {
  LsSketch *sketch = self->plot.sketch;
  for (int i = 0; i < LS_N_PICKS; i++) {
    const LsTilingSolution *solution = self->survey->picks[i];
    if (!solution)
      continue;
    ls_plot_add_pick_mark(sketch, i, (LsGraphPoint){MARGIN + 8, sketch->height + LINE / 2},
                          self->options.dark);
    write_paragraph(self, solution->explanation);
    sketch->height += MARGIN;
  }
}

LsPlot ls_plot_new(LsArena *arena, const LsTileStudy *study, const LsTileSurvey *survey,
                   LsPlotOptions options) {
  options.width = options.width > 0 ? options.width : 720;
  options.height = options.height > 0 ? options.height : 400;
  Plotter self = {.arena = arena,
                  .study = study,
                  .survey = survey,
                  .options = options,
                  .colours = ls_tile_colours(options.dark),
                  .palette = ls_palette(options.dark)};
  self.plot.sketch = ls_sketch_new(arena, options.width, options.height, self.palette->background);
  self.plot.sketch->title = ls_format(arena, "Cost against buffer use, for %d tilings of %s on %s",
                                      survey->candidates.len, study->subjects.items[study->subject],
                                      study->problem->machine->name);

  double split =
      survey->measured.len > 0 ? round(options.width * (1 - MEASURED_SHARE)) : options.width;
  double top = 2 * LINE + 8, height = fmax(options.height - top - 2 * LINE - 2, LINE);
  Panel modelled = new_panel(
      &self, (LsGraphBox){TICK_ROOM, top, fmax(split - TICK_ROOM - MARGIN, LINE), height}, FALSE);
  draw_panel(&self, &modelled);
  if (options.tried)
    self.plot.tried = place_of(&self, &modelled, options.tried);
  if (survey->measured.len > 0) {
    double width = fmax(options.width - split - TICK_ROOM - MARGIN, LINE);
    Panel measured = new_panel(&self, (LsGraphBox){split + TICK_ROOM, top, width, height}, TRUE);
    measured.x.low = modelled.x.low;
    measured.x.high = modelled.x.high;
    draw_panel(&self, &measured);
  }
  draw_legend(&self);
  if (options.explains)
    explain_picks(&self);
  return self.plot;
}

const LsTileCandidate *ls_plot_candidate_at(const LsPlot *plot, LsGraphPoint place) {
  const LsTileCandidate *nearest = NULL;
  double least = REACH;
  LS_EACH (point, plot->points) {
    double distance = hypot(point.place.x - place.x, point.place.y - place.y);
    if (distance <= least) {
      least = distance;
      nearest = point.candidate;
    }
  }
  return nearest;
}

const LsTileCandidate *ls_plot_neighbour(const LsPlot *plot, int dx, int dy) {
  const LsTileCandidate *nearest = NULL;
  double least = INFINITY;
  LS_EACH (point, plot->points) {
    double x = point.place.x - plot->tried.x, y = point.place.y - plot->tried.y;
    double ahead = x * dx + y * dy, aside = fabs(x * dy - y * dx);
    if (!point.is_measured && ahead > 0.01 && ahead + 2 * aside < least) {
      least = ahead + 2 * aside;
      nearest = point.candidate;
    }
  }
  return nearest;
}
