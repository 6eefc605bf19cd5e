ir_tests += {
  'load-sycl': files('test-sycl.c'),
  'load-fixes': files('test-fixes.c'),
}
