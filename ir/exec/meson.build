ir_sources += files(
  'arguments.c',
  'array.c',
  'npy.c',
  'value.c',
)
