ir_tests += {
  'compile-flags': files('test-flags.c'),
  'compile-fusion': files('../codegen/compare.c', 'test-fusion.c'),
  'compile-inputs': files('test-inputs.c'),
  'compile-random': files('../codegen/compare.c', 'test-random.c'),
}
