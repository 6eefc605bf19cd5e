# A library of its own, so that the command line does not load Cairo and Pango.
draw_dependencies = [render_dep, dependency('pangocairo', include_type: 'system')]
draw_library = static_library(
  'loopscope-draw',
  files('draw.c', 'export.c', 'ruler.c', 'sketch-paint.c', 'text.c'),
  dependencies: draw_dependencies,
)
draw_dep = declare_dependency(link_with: draw_library, dependencies: draw_dependencies)
