gui_sources += files(
  'browser.c',
  'find-bar.c',
  'function-filter.c',
  'step-notes.c',
  'survey.c',
  'window-browsing.c',
)
