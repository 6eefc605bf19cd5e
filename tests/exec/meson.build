ir_tests += {
  'exec-arrays': files('test-arrays.c'),
  'exec-command': files('test-command.c'),
  'exec-run': files('test-run.c'),
}
