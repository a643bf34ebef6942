foreach area : [
  'data',
  'dev',
  'docs',
  'expander',
  'gpu',
  'host',
  'html',
  'integration',
  'runner',
  'stamp',
]
  subdir(area)
endforeach
