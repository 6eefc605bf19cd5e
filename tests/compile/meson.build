ir_tests += {
  'compile-random': files('../codegen/compare.c', 'test-random.c'),
}
