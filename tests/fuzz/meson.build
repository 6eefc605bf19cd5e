render_tests += {'fuzz-replay': files('targets.c', 'test-replay.c')}

# Only scripts/fuzz builds this, with clang.
executable(
  'loopscope-fuzz',
  files('libfuzzer.c', 'targets.c'),
  dependencies: render_dep,
  link_args: '-fsanitize=fuzzer',
  build_by_default: false,
)
