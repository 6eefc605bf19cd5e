render_sources += files(
  'align.c',
  'caption.c',
  'diff.c',
  'fold.c',
  'live-region.c',
  'match-statements.c',
  'match.c',
  'rows.c',
  'tree.c',
)
