ir_tests += {
  'load-dumps': files('test-dumps.c'),
  'load-sycl': files('test-sycl.c'),
  'load-fixes': files('test-fixes.c'),
}
