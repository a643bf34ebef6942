framework_sources += files('audit.c', 'launch.c')
