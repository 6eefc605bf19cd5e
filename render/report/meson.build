render_sources += files(
  'diagnostic-html.c',
  'diff-html.c',
  'graph-svg.c',
  'html.c',
  'report.c',
  'steps-html.c',
)
render_sources += import('gnome').compile_resources(
  'report-resources',
  'report.gresource.xml',
  c_name: 'ls_report',
)
