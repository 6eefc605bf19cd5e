gtk_dependencies = [
  dependency('gtk4', version: '>= 4.8', include_type: 'system'),
  dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
  dependency('gtksourceview-5', version: '>= 5.6', include_type: 'system'),
]
gtk_arguments = [
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
]

gui_sources = files(
  'application.c',
  'bare-display.c',
  'checker.c',
  'code-view.c',
  'diff-canvas.c',
  'diff-paint.c',
  'diff-view.c',
  'document.c',
  'examples.c',
  'fix-row.c',
  'flowing-bin.c',
  'graph-canvas.c',
  'graph-view.c',
  'inspector.c',
  'job.c',
  'match-view.c',
  'node-view.c',
  'problem-card.c',
  'problems.c',
  'screenshot.c',
  'script-file.c',
  'script-pane.c',
  'script.c',
  'selection.c',
  'status-bar.c',
  'step-list.c',
  'step-row.c',
  'strips.c',
  'support.c',
  'welcome.c',
  'window-actions.c',
  'window-files.c',
  'window-report.c',
  'window-views.c',
  'window.c',
)
subdir('browse')
subdir('graph')
subdir('author')
subdir('course')
subdir('memory')
subdir('tiles')

# Linked whole, since nothing refers to the resources by name.
gui_dep = declare_dependency(
  link_whole: static_library(
    'loopscope-gui',
    gui_sources,
    gui_resources,
    c_args: gtk_arguments,
    dependencies: [course_dep, draw_dep, gtk_dependencies],
  ),
  compile_args: gtk_arguments,
  dependencies: [course_dep, draw_dep, gtk_dependencies],
)
