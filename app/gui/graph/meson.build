gui_sources += files(
  'drawing.c',
  'kernel-panel.c',
  'overview.c',
  'patches.c',
)
