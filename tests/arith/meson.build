ir_tests += {
  'arith-simplify': files('test-simplify.c'),
  'arith-itermap': files('test-itermap.c'),
}
