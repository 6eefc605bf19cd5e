gui_sources += files(
  'inspector.c',
  'match-view.c',
)
