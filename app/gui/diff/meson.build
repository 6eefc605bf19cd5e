gui_sources += files(
  'diff-canvas.c',
  'diff-paint.c',
  'diff-view.c',
  'strips.c',
)
