ir_sources += files(
  'blocks.c',
  'expressions.c',
  'legacy.c',
  'names.c',
  'statements.c',
  'tokens.c',
)
