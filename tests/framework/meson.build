# For the tests that install this build, or read its objects.
every_library = has_sim ? [libcuterion_sim, libcuterion_cuda] : []
foreach name, offer : backends
  every_library += offer['libraries']
endforeach

foreach area : [
  'data',
  'dev',
  'docs',
  'expander',
  'gpu',
  'host',
  'html',
  'inspect',
  'integration',
  'launch',
  'layers',
  'release',
  'run',
  'runner',
  'stamp',
]
  subdir(area)
endforeach
if has_sim
  subdir('mutation')
  subdir('sim')
  subdir('simulating')
endif
