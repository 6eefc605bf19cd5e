render_sources += files(
  'sheet.c',
)
