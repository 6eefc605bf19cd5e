render_sources += files(
  'compare.c',
  'dataflow.c',
  'dot.c',
  'graph.c',
  'helper.c',
  'layout.c',
  'loop-tree.c',
  'outline.c',
  'palette.c',
  'picture.c',
  'stages.c',
  'wire.c',
)
