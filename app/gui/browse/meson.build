gui_sources += files(
  'find-bar.c',
)
