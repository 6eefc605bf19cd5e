# Only scripts/bench builds these.
executable(
  'bench-window',
  files('browsing.c', 'main.c', 'sliding.c', 'typing.c'),
  dependencies: gui_dep,
  build_by_default: false,
)
executable(
  'bench-empty-window',
  'empty.c',
  dependencies: dependency('libadwaita-1', include_type: 'system'),
  build_by_default: false,
)
