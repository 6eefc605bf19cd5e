ir_sources += files(
  'database.c',
  'dump.c',
  'kernel-files.c',
  'numbered.c',
  'pass-log.c',
  'recording.c',
  'scan.c',
)
