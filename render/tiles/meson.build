render_sources += files(
  'colours.c',
  'cover.c',
  'export.c',
  'formula.c',
  'grids-sketch.c',
  'grids.c',
  'mosaic.c',
  'sketch-svg.c',
  'sketch.c',
  'survey.c',
  'tour.c',
)
