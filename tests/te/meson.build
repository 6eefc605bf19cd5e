ir_tests += {
  'te-faults': files('test-faults.c'),
  'te-lowering': files('test-lowering.c'),
  'te-operators': files('test-operators.c'),
  'te-random': files('test-random.c'),
}
