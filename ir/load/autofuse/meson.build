ir_sources += files(
  'ascgraph.c',
  'builder.c',
  'ge.c',
  'prototext.c',
)
