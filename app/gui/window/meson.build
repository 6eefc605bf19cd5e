gui_sources += files(
  'examples.c',
  'status-bar.c',
  'welcome.c',
  'window-actions.c',
  'window-files.c',
  'window-pages.c',
  'window-report.c',
  'window-views.c',
  'window.c',
)
