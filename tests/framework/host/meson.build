cuterion_suites += {'kernel_semantics': {'source': files('semantics.c')}}

if 'host' in backends
  foreach name : ['schedules', 'reports', 'crashes', 'portable_fibers']
    cuterion_suites += {
      'host_' + name: {
        'source': files(name + '.c'),
        'backend': 'host',
        'args': ['-D_GNU_SOURCE', '-I' + meson.project_source_root() / 'framework'],
      },
    }
  endforeach
  cuterion_suites += {'host_planted': {'source': files('planted.c'), 'backend': 'host', 'test': false}}
  script_tests += {'host': {'script': files('test_host.py'), 'needs': ['host_planted']}}
endif
