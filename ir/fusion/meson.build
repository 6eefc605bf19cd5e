ir_sources += files(
  'align.c',
  'classify.c',
  'fuse.c',
  'kernel-func.c',
  'operator.c',
  'plan.c',
  'schedule.c',
  'scheduler.c',
)
