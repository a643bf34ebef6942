framework_sources += files('host_memory.c', 'text.c')
