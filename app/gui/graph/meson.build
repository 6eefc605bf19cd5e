gui_sources += files(
  'drawing.c',
  'graph-canvas.c',
  'graph-view.c',
  'kernel-panel.c',
  'overview.c',
  'patches.c',
)
