gui_resources = import('gnome').compile_resources(
  'loopscope-resources',
  'loopscope.gresource.xml',
  source_dir: ['.', '../gui', meson.project_source_root() / 'fixtures'],
  c_name: 'ls',
)

install_data('org.loopscope.Loopscope.desktop', install_dir: get_option('datadir') / 'applications')
install_data(
  'icons/org.loopscope.Loopscope.svg',
  install_dir: get_option('datadir') / 'icons/hicolor/scalable/apps',
)
