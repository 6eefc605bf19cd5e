test(
  'cli-command',
  executable('test-cli-command', 'test-command.c', dependencies: support_dep),
  depends: cli,
  env: test_environment,
  protocol: 'tap',
  suite: 'cli',
  timeout: 300,
)
