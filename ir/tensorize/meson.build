ir_sources += files(
  'binding.c',
  'builtin.c',
  'compare-regions.c',
  'compare-values.c',
  'compare.c',
  'comparison.c',
  'intrinsic.c',
  'matcher.c',
  'pairing.c',
  'tensorize.c',
)
