gui_sources += files(
  'drawing.c',
  'overview.c',
  'patches.c',
)
