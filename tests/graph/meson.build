# These tests draw, so they load libraries that keep some memory until exit.
drawing_environment = test_environment
drawing_environment.set('LOOPSCOPE_LAYOUT', layout_helper.full_path())
drawing_environment.set(
  'LSAN_OPTIONS',
  'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'leaks.supp',
)

foreach name : ['large', 'picture', 'programs', 'stages']
  test(
    'graph-' + name,
    executable('test-graph-' + name, f'test-@name@.c', dependencies: [draw_dep, support_dep]),
    depends: [cli, layout_helper],
    env: drawing_environment,
    protocol: 'tap',
    suite: 'render',
    timeout: 300,
  )
endforeach
