gui_resources = import('gnome').compile_resources(
  'loopscope-resources',
  'loopscope.gresource.xml',
  source_dir: ['.', '../gui', meson.project_source_root() / 'fixtures'],
  c_name: 'ls',
)
