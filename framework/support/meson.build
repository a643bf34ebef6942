framework_sources += files('host_memory.c', 'settings.c', 'text.c', 'trace_choice.c', 'traffic.c')
