subdir('support')

# Each folder adds its programs to these tables, as 'name': files(...).
ir_tests = {}
subdir('core')
subdir('arith')
subdir('python')
subdir('text')
subdir('te')
subdir('schedule')
subdir('exec')
subdir('verify')
subdir('codegen')
subdir('timeline')
subdir('load')

test_environment = environment(
  {
    'G_TEST_SRCDIR': meson.project_source_root(),
    'G_TEST_BUILDDIR': meson.project_build_root(),
    'G_DEBUG': 'fatal-warnings',
    'G_SLICE': 'always-malloc',
  },
)

foreach name, sources : ir_tests
  test(
    name,
    executable('test-' + name, sources, dependencies: support_dep),
    env: test_environment,
    protocol: 'tap',
    suite: 'ir',
    timeout: 300,
  )
endforeach

subdir('graph')
