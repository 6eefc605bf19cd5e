gui_sources += files(
  'step-list.c',
  'step-outline.c',
  'step-row.c',
)
