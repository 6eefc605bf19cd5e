ir_sources += files(
  'timeline.c',
)
