ir_tests += {
  'codegen-corpus': files('compare.c', 'test-corpus.c'),
  'codegen-native': files('compare.c', 'test-native.c'),
  'codegen-programs': files('compare.c', 'test-programs.c'),
  'codegen-source': files('test-source.c'),
}
