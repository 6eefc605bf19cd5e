render_tests += {
  'diff-align': files('test-align.c'),
  'diff': files('test-diff.c'),
}
