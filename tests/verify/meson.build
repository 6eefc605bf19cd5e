ir_tests += {
  'verify-mutants': files('test-mutants.c'),
  'verify-verdicts': files('test-verdicts.c'),
}
