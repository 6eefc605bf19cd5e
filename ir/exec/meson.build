ir_sources += files(
  'arguments.c',
  'array.c',
  'compile.c',
  'npy.c',
  'operator.c',
  'plain.c',
  'run.c',
  'threads.c',
  'value.c',
  'views.c',
)
