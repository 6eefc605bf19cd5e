render_sources += files(
  'align.c',
  'caption.c',
  'diff.c',
  'fold.c',
  'graph-diff.c',
  'graph-match.c',
  'live-region.c',
  'match-statements.c',
  'match.c',
  'rows.c',
  'search.c',
  'tree.c',
)
