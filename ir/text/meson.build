ir_sources += files(
  'calls.c',
  'listing.c',
  'print-buffer.c',
  'print-expr.c',
  'print-stmt.c',
  'print.c',
  'printer.c',
)
