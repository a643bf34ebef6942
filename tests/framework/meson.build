foreach area : [
  'data',
  'dev',
  'docs',
  'expander',
  'gpu',
  'host',
  'html',
  'integration',
  'layers',
  'release',
  'runner',
  'stamp',
]
  subdir(area)
endforeach
if has_sim and import('fs').exists('sim/meson.build')
  subdir('sim')
endif
