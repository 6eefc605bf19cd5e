render_sources += files(
  'diagnostic-text.c',
  'diff-text.c',
  'kernel-text.c',
  'sheet-text.c',
  'step-text.c',
  'terminal.c',
)
