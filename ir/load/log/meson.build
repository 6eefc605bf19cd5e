ir_sources += files(
  'log.c',
  'program.c',
  'reenact.c',
  'stages.c',
  'text.c',
)
