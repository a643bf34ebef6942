if backend == 'cuda'
  cuterion_suites += {'gpu_trouble': {'source': files('trouble.c'), 'test': false}}
endif
script_tests += {'gpu': {'script': files('test_gpu.py'), 'needs': ['gpu_trouble']}}
