ir_sources += files()
