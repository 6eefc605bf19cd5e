foreach name : ['command', 'compile']
  test(
    'cli-' + name,
    executable('test-cli-' + name, 'test-' + name + '.c', dependencies: support_dep),
    depends: cli,
    env: test_environment,
    protocol: 'tap',
    suite: 'cli',
    timeout: 300,
  )
endforeach
