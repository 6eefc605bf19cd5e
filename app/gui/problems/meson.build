gui_sources += files(
  'edited-text.c',
  'fix-row.c',
  'problem-card.c',
  'problems.c',
)
