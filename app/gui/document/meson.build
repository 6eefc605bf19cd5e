gui_sources += files(
  'checker.c',
  'document.c',
  'script-file.c',
  'script.c',
  'selection.c',
)
