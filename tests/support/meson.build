support_library = static_library(
  'loopscope-test-support',
  files('command.c', 'files.c', 'load.c'),
  dependencies: ir_dep,
)
support_dep = declare_dependency(link_with: support_library, dependencies: ir_dep)
