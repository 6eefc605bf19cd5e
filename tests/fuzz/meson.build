test(
  'fuzz-replay',
  executable('test-fuzz-replay', files('targets.c', 'test-replay.c'), dependencies: [support_dep, course_dep]),
  env: test_environment,
  protocol: 'tap',
  suite: 'fuzz',
  timeout: 300,
)

# Only scripts/fuzz builds this, with clang.
executable(
  'loopscope-fuzz',
  files('libfuzzer.c', 'targets.c'),
  dependencies: course_dep,
  link_args: '-fsanitize=fuzzer',
  build_by_default: false,
)
