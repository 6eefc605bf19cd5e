ir_sources += files(
  'indent.c',
  'log.c',
  'post.c',
  'program.c',
  'reenact.c',
  'stages.c',
  'text.c',
  'tidy.c',
)
