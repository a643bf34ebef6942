framework_sources += files('generators.c', 'segments.c')
