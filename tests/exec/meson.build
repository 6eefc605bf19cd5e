ir_tests += {
  'exec-arrays': files('test-arrays.c'),
  'exec-run': files('test-run.c'),
}
