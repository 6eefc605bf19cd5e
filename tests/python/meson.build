ir_tests += {
  'python-language': files('test-language.c'),
}
