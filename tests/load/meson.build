ir_tests += {
  'load-sycl': files('test-sycl.c'),
}
