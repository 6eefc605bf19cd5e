render_tests += {
  'terminal': files('test-terminal.c'),
}
