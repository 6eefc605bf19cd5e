ir_tests += {
  'text-print': files('test-print.c'),
  'text-dialects': files('test-dialects.c'),
}
