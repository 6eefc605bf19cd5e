gtk_dependencies = [
  dependency('gtk4', version: '>= 4.8', include_type: 'system'),
  dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
  dependency('gtksourceview-5', version: '>= 5.6', include_type: 'system'),
]
gtk_arguments = [
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
]
gtk_pch = meson.current_source_dir() / 'pch/gtk-headers.h'

gui_sources = files(
  'application.c',
  'bare-display.c',
  'chooser.c',
  'code-view.c',
  'flowing-bin.c',
  'job.c',
  'node-view.c',
  'screenshot.c',
  'script-pane.c',
  'source-text.c',
  'support.c',
  'warm-up.c',
)
subdir('author')
subdir('browse')
subdir('course')
subdir('diff')
subdir('document')
subdir('graph')
subdir('match')
subdir('memory')
subdir('problems')
subdir('steps')
subdir('tiles')
subdir('window')

# Linked whole, since nothing refers to the resources by name.
gui_dep = declare_dependency(
  link_whole: static_library(
    'loopscope-gui',
    gui_sources,
    gui_resources,
    c_args: gtk_arguments,
    c_pch: gtk_pch,
    dependencies: [course_dep, draw_dep, gtk_dependencies],
  ),
  compile_args: gtk_arguments,
  dependencies: [course_dep, draw_dep, gtk_dependencies],
)
