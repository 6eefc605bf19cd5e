subdir('support')

# Each folder adds its programs to these tables, as 'name': files(...).
ir_tests = {}
subdir('core')
subdir('arith')
subdir('python')
subdir('text')
subdir('te')
subdir('schedule')
subdir('tensorize')
subdir('exec')
subdir('verify')
subdir('codegen')
subdir('tiling')
subdir('timeline')
subdir('load')
subdir('author')
subdir('compile')

render_tests = {}
subdir('diff')
subdir('terminal')

test_environment = environment(
  {
    'G_TEST_SRCDIR': meson.project_source_root(),
    'G_TEST_BUILDDIR': meson.project_build_root(),
    'G_DEBUG': 'fatal-warnings',
    'G_SLICE': 'always-malloc',
  },
)

foreach suite, tests : {'ir': ir_tests, 'render': render_tests}
  dependencies = suite == 'ir' ? [support_dep] : [support_dep, render_dep]
  foreach name, sources : tests
    test(
      name,
      executable('test-' + name, sources, dependencies: dependencies),
      env: test_environment,
      protocol: 'tap',
      suite: suite,
      timeout: 300,
    )
  endforeach
endforeach

subdir('bench')
subdir('cli')
subdir('course')
subdir('graph')
subdir('tiles')
subdir('report')
subdir('fuzz')
subdir('scripts')
if get_option('gui').allowed()
  subdir('gui')
  subdir('bench/frames')
endif
