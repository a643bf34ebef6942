framework_sources += files('type.c', 'value.c')
