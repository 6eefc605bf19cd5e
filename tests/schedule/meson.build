ir_tests += {
  'schedule-results': files('operators.c', 'test-results.c'),
  'schedule-refusals': files('operators.c', 'test-refusals.c'),
}
