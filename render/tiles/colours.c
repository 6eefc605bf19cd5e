#include "render/tiles/colours.h"

/* Yellow is kept for halos and pink for what is lit, so no core has either. */
LsTileColours ls_tile_colours(gboolean dark) {
  if (dark)
    return (LsTileColours){
        .base = ls_palette(TRUE),
        .cores = {0x62a0ea, 0x4fd08a, 0xc08ae8, 0xff9452, 0x3fd0de, 0xb4cc52, 0xcdab8f},
        .shared = 0x9aa4b5,
        .untouched = 0x2a2a2a,
        .halo = 0xb89a1e,
        .halo_line = 0xf8e45c,
        .lit = 0xff6aa8,
        .measured = 0xffa348,
    };
  return (LsTileColours){
      .base = ls_palette(FALSE),
      .cores = {0x3584e4, 0x26a269, 0x9141ac, 0xe66100, 0x0e9aa7, 0x7f9a12, 0x986a44},
      .shared = 0x6f7b91,
      .untouched = 0xf3f2f1,
      .halo = 0xf9dc5c,
      .halo_line = 0x9c6e03,
      .lit = 0xe0246f,
      .measured = 0xc64600,
  };
}
