ir_sources += files(
)
