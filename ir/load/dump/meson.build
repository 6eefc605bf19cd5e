ir_sources += files(
  'dump.c',
  'numbered.c',
  'recording.c',
  'scan.c',
)
