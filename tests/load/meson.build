ir_tests += {
  'load-scripts': files('test-scripts.c'),
  'load-dumps': files('test-dumps.c'),
  'load-deferred': files('test-deferred.c'),
  'load-pasted': files('test-pasted.c'),
  'load-logs': files('test-logs.c'),
  'load-sycl': files('test-sycl.c'),
  'load-fix-command': files('test-fix-command.c'),
  'load-fixes': files('test-fixes.c'),
}
