framework_sources += files('arena.c', 'buffer.c', 'poisons.c', 'pool.c', 'storage.c', 'value.c')
