ir_sources += files(
  'access.c',
  'bounds.c',
  'interval.c',
  'itermap.c',
  'itermap_detect.c',
  'itermap_divide.c',
  'known.c',
  'simplify.c',
  'sum.c',
  'sum_bounds.c',
  'sum_divide.c',
  'sum_of.c',
)
