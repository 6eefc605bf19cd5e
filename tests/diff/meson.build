render_tests += {
  'diff-align': files('test-align.c'),
}
