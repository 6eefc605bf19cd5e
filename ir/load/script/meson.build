ir_sources += files(
  'bind-arguments.c',
  'bind-intrinsics.c',
  'bind-schedule.c',
  'bind-te-intrin.c',
  'bind-te-reducers.c',
  'bind-te-schedule.c',
  'bind-te.c',
  'bind-topi.c',
  'script.c',
  'stops.c',
  'te-values.c',
  'variables.c',
)
