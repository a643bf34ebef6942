framework_sources += files('buffer.c', 'pool.c', 'storage.c', 'value.c')
