framework_sources += files('compare.c', 'dump.c', 'expect.c', 'explain.c', 'monotonic.c', 'npy.c', 'unwritten.c')
