# The compiler. A folder includes only the folders listed above it.
ir_sources = []
subdir('core')
subdir('arith')
subdir('python')
subdir('text')
subdir('te')
subdir('schedule')
subdir('tensorize')
subdir('exec')
subdir('verify')
subdir('graph')
subdir('codegen')
subdir('tiling')
subdir('timeline')
subdir('load')
subdir('fusion')
subdir('compile')

ir_dependencies = [gio_dep, cjson_dep, isl_dep, math_dep]
ir_library = static_library(
  'loopscope-ir',
  ir_sources,
  c_pch: glib_pch,
  include_directories: root_include,
  dependencies: ir_dependencies,
)
ir_dep = declare_dependency(
  link_with: ir_library,
  include_directories: root_include,
  dependencies: ir_dependencies,
)
