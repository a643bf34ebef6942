framework_sources += files('case.c', 'loops.c', 'ownership.c', 'verdict.c')
