curand_dep = declare_dependency()
curand_args = []
if backend == 'cuda'
  curand_args += '-DHAS_CURAND'
  curand_dep = cc.find_library('curand', dirs: toolchain['cuda_library'])
endif

foreach part : ['types', 'forms', 'mixed_types', 'by_key', 'large', 'monotonicity']
  cuterion_suites += {
    'device_scan_' + part: {
      'source': files(part + '.c'),
      'args': part == 'monotonicity' ? curand_args : [],
      'dependencies': [scan_reference_dep, part == 'monotonicity' ? curand_dep : []],
    },
  }
endforeach
