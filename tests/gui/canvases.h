/* Finding and clicking things in the diff and the graph that are in view. */
#pragma once

#include "app/gui/diff/diff-canvas.h"
#include "app/gui/graph/graph-canvas.h"
#include "tests/gui/driver.h"

LsDiffCanvas *diff_canvas(Driver *driver);
const LsDiffScene *scene_of(Driver *driver);

/* The first of its kind, or NULL. */
const LsStrip *find_strip(Driver *driver, LsStripKind kind);
void click_strip(Driver *driver, const LsStrip *strip, int pane, int column);

/* Clicks the first character of @text in @pane of the diff. */
void click_in_diff(Driver *driver, int pane, const char *text);

LsGraphCanvas *graph_canvas(Driver *driver);

/* These fail if there is no such node. */
int find_node(Driver *driver, LsShape shape, const char *title);
LsGraphBox locate_node(Driver *driver, LsShape shape, const char *title);
void click_node(Driver *driver, LsShape shape, const char *title);
