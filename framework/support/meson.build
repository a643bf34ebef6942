framework_sources += files('cores.c', 'host_memory.c', 'settings.c', 'text.c', 'trace_choice.c', 'traffic.c')
