project(
  'loopscope',
  'c',
  version: '0.1.0',
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'werror=true', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-D_GNU_SOURCE',
  '-DG_LOG_DOMAIN="Loopscope"',
  '-DLS_VERSION="@0@"'.format(meson.project_version()),
  '-Wmissing-prototypes',
  '-Wshadow',
  # Tables name only the fields that differ from zero.
  '-Wno-missing-field-initializers',
  # Interpreted and compiled kernels must round alike.
  '-ffp-contract=off',
  language: 'c',
)

root_include = include_directories('.')
gio_dep = dependency('gio-2.0', version: '>= 2.74', include_type: 'system')
cjson_dep = dependency('libcjson', include_type: 'system')
isl_dep = dependency('isl', include_type: 'system')
math_dep = cc.find_library('m')
glib_pch = meson.project_source_root() / 'ir/core/pch/glib-headers.h'

subdir('ir')
subdir('render')
subdir('app')
subdir('packaging')
if get_option('tests')
  subdir('tests')
endif
