gui_sources += files(
  'diff-canvas.c',
  'diff-paint.c',
  'diff-view.c',
  'step-comparison.c',
  'strips.c',
)
