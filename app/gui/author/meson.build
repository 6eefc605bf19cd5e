gui_sources += files(
  'attach-bar.c',
  'attach-marks.c',
  'author.c',
  'command-palette.c',
  'commands.c',
  'completer.c',
  'move-form.c',
  'move-menu.c',
  'preview-card.c',
  'window-commands.c',
  'workbench.c',
)
