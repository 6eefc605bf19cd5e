# Pictures and text made from a timeline, with no GTK. A folder includes only those above it.
render_sources = []
render_dependencies = [ir_dep]
subdir('diff')
subdir('tensorize')
subdir('terminal')
subdir('graph')
subdir('report')
subdir('tiles')

render_library = static_library(
  'loopscope-render',
  render_sources,
  c_pch: glib_pch,
  dependencies: render_dependencies,
)
render_dep = declare_dependency(link_with: render_library, dependencies: render_dependencies)

subdir('draw')
