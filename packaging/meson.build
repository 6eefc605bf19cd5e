# What is installed besides the programs. The window's examples and the lessons are inside those.
datadir = get_option('datadir')
installed = [cli, layout_helper]

if meson.can_run_host_binaries()
  foreach name, written : {
    'loopscope.1': {'by': ['manual'], 'into': get_option('mandir') / 'man1'},
    'loopscope': {'by': ['completion', 'bash'], 'into': datadir / 'bash-completion/completions'},
    '_loopscope': {'by': ['completion', 'zsh'], 'into': get_option('zsh_completion_dir')},
    'loopscope.fish': {'by': ['completion', 'fish'], 'into': datadir / 'fish/vendor_completions.d'},
  }
    installed += custom_target(
      output: name,
      command: [cli, written['by']],
      capture: true,
      install: true,
      install_dir: written['into'],
    )
  endforeach
endif

source_root = meson.project_source_root()
install_subdir(
  source_root / 'fixtures',
  install_dir: datadir / 'loopscope/examples',
  strip_directory: true,
)
install_subdir(source_root / 'docs', install_dir: datadir / 'doc/loopscope')
install_data(source_root / 'README.md', install_dir: datadir / 'doc/loopscope')

if get_option('gui').allowed()
  installed += gui
  install_data('org.loopscope.Loopscope.desktop', install_dir: datadir / 'applications')
  install_data('org.loopscope.Loopscope.metainfo.xml', install_dir: datadir / 'metainfo')
  install_data(
    source_root / 'app/data/icons/org.loopscope.Loopscope.svg',
    install_dir: datadir / 'icons/hicolor/scalable/apps',
  )
endif

# Without the tests, which take as long again to link.
alias_target('installed', installed)
