cuterion_suites += {'launches': {'source': files('launches.c'), 'test': false}}
if backend == 'sim'
  cuterion_suites += {
    'launches_for_90': {'source': 'examples/first/reverse.c', 'nvcc_args': '-arch=sm_90', 'test': false},
  }
endif
script_tests += {'launch': {'script': files('test_launch.py'), 'needs': ['launches', 'launches_for_90']}}
