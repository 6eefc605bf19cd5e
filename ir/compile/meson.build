ir_sources += files(
  'flags.c',
)
