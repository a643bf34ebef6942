project('own_flags', 'c')

cuterion_suites = {
  'modern': {
    'source': 'modern.c',
    'backend': 'sim',
    'nvcc_args': ['-std=c++20', '--extended-lambda', '-rdc=true'],
  },
}
subdir('cuterion')
