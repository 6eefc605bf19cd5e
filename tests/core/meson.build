ir_tests += {
  'core-nodes': files('test-nodes.c'),
}
