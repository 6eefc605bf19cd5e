ir_sources += files(
  'decode.c',
  'load.c',
  'members.c',
  'printed-module.c',
  'printed.c',
  'relax.c',
)
subdir('autofuse')
subdir('dump')
subdir('fix')
subdir('log')
subdir('script')
subdir('sycl')
subdir('author')
