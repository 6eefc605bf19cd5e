# The other programs look for this one beside themselves.
layout_helper = executable(
  'loopscope-layout',
  files('layout/graphviz.c', 'layout/main.c'),
  dependencies: [draw_dep, dependency('libgvc', include_type: 'system')],
  install: true,
)

if get_option('gui').allowed()
  subdir('gui')
endif
