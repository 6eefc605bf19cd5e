ir_tests += {
  'arith-simplify': files('test-simplify.c'),
}
