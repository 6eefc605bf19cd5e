ir_tests += {
  'text-print': files('test-print.c'),
}
