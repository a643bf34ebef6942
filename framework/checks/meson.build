framework_sources += files('compare.c', 'dump.c', 'explain.c', 'monotonic.c', 'npy.c', 'unwritten.c')
