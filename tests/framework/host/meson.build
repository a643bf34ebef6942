cuterion_suites += {'kernel_semantics': {'source': files('semantics.c')}}

if backend == 'host'
  cuterion_suites += {
    'host_backend': {
      'source': files('schedules.c'),
      'sources': files('crashes.c', 'reports.c'),
      'dependencies': internals_dep,
    },
    # Its own fiber.c takes the place of the library's.
    'host_portable_fibers': {
      'source': files('schedules.c'),
      'sources': files('../../../framework/backends/host/fiber.c', 'crashes.c'),
      'args': ['-DCT_PORTABLE_FIBERS'],
      'dependencies': internals_dep,
    },
    'host_planted': {'source': files('planted.c'), 'test': false},
  }
  script_tests += {'host': {'script': files('test_host.py'), 'needs': ['host_planted']}}
endif
