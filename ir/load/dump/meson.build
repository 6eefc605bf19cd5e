ir_sources += files(
  'database.c',
  'dump.c',
  'numbered.c',
  'recording.c',
  'scan.c',
)
