if backend == 'cuda'
  cuterion_suites += {
    'gpu_trouble': {'source': files('trouble.c'), 'test': false},
    'gpu_leftovers': {'source': files('leftovers.c'), 'test': false},
    'gpu_device_route': {'source': files('device_route.c'), 'test': false},
    'gpu_timed': {'source': files('timed.c'), 'test': false},
    'gpu_variables': {'source': files('variables.c')},
  }
endif
script_tests += {
  'gpu': {
    'script': files('test_gpu.py'),
    'needs_whole_gpu': true,
    'needs': ['gpu_trouble', 'gpu_leftovers', 'gpu_device_route', 'gpu_timed'],
  },
}
