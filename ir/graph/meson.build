ir_sources += files(
  'op-graph.c',
  'workspace.c',
)
