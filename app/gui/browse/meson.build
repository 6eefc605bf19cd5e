gui_sources += files(
  'browser.c',
  'find-bar.c',
  'function-filter.c',
  'step-notes.c',
  'step-outline.c',
  'survey.c',
  'window-browsing.c',
)
