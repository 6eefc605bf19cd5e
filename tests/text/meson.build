ir_tests += {
  'text-read': files('test-read.c'),
  'text-print': files('test-print.c'),
  'text-dialects': files('test-dialects.c'),
}
