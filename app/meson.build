# The other programs look for this one beside themselves.
layout_helper = executable(
  'loopscope-layout',
  files('layout/graphviz.c', 'layout/layers.c', 'layout/main.c', 'layout/nested.c'),
  dependencies: [draw_dep, dependency('libgvc', include_type: 'system')],
  install: true,
)

subdir('lessons')
subdir('course')
subdir('record')
subdir('cli')
cli = executable(
  'loopscope',
  cli_sources,
  record_resources,
  c_pch: glib_pch,
  dependencies: course_dep,
  install: true,
)

if get_option('gui').allowed()
  subdir('data')
  subdir('gui')
  gui = executable('loopscope-gui', 'gui/main.c', dependencies: gui_dep, install: true)
endif
