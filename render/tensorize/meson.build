render_sources += files(
  'sheet-text.c',
  'sheet.c',
)
