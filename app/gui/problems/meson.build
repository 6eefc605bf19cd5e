gui_sources += files(
  'fix-row.c',
  'problem-card.c',
  'problems.c',
)
