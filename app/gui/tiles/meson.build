gui_sources += files(
  'explorer-work.c',
  'explorer.c',
  'factor-pane.c',
  'factor-row.c',
  'figure.c',
  'flags-popover.c',
  'fusion-pane.c',
  'grid-pane.c',
  'plot-pane.c',
  'program-pane.c',
  'tiles-view.c',
)
