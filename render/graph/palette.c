#include "render/graph/palette.h"

static const LsPalette light_palette = {
    .background = 0xffffff,
    .text = 0x241f31,
    .quiet_text = 0x5e5c64,
    .line = 0x8b8a90,
    .fills = {[LS_SHAPE_OPERATION] = 0xe1edfb,
              [LS_SHAPE_DATA] = 0xfbf6e9,
              [LS_SHAPE_PORT] = 0xf6f5f4,
              [LS_SHAPE_LOOP] = 0xf6f5f4,
              [LS_SHAPE_GROUP] = 0xebe9f2},
    .marks = {[LS_GRAPH_MARK_NONE] = 0x8b8a90,
              [LS_GRAPH_MARK_ADDED] = 0x1b8553,
              [LS_GRAPH_MARK_REMOVED] = 0xc01c28,
              [LS_GRAPH_MARK_MOVED] = 0x813d9c,
              [LS_GRAPH_MARK_CHANGED] = 0xae7b03},
    .fault = 0xe01b24,
    .selection = 0x3584e4,
    .found = 0xf5c211,
};

static const LsPalette dark_palette = {
    .background = 0x1e1e1e,
    .text = 0xf6f5f4,
    .quiet_text = 0xb5b4b0,
    .line = 0x85848a,
    .fills = {[LS_SHAPE_OPERATION] = 0x233952,
              [LS_SHAPE_DATA] = 0x38332a,
              [LS_SHAPE_PORT] = 0x303030,
              [LS_SHAPE_LOOP] = 0x303030,
              [LS_SHAPE_GROUP] = 0x37343f},
    .marks = {[LS_GRAPH_MARK_NONE] = 0x85848a,
              [LS_GRAPH_MARK_ADDED] = 0x57e389,
              [LS_GRAPH_MARK_REMOVED] = 0xff7b63,
              [LS_GRAPH_MARK_MOVED] = 0xdc8add,
              [LS_GRAPH_MARK_CHANGED] = 0xf8e45c},
    .fault = 0xff7b63,
    .selection = 0x78aeed,
    .found = 0xcd9309,
};

const LsPalette *ls_palette(gboolean dark) {
  return dark ? &dark_palette : &light_palette;
}
