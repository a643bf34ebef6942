framework_sources += files('case.c', 'doubts.c', 'loops.c', 'ownership.c', 'verdict.c')
