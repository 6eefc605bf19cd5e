ir_sources += files(
  'dataflow.c',
  'digits.c',
  'fault.c',
  'hazards.c',
  'model.c',
  'monitor.c',
  'prove.c',
  'report.c',
  'samples.c',
  'trial.c',
  'verify.c',
)
