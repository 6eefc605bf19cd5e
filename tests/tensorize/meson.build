ir_tests += {
  'tensorize': files('test-match.c', 'variant.c'),
  'tensorize-fit': files('test-fit.c', 'variant.c'),
}
