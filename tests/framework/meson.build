fs = import('fs')
foreach area : ['dev', 'expander', 'html', 'host', 'runner', 'data', 'stamp', 'gpu', 'integration']
  if fs.exists(area / 'meson.build')
    subdir(area)
  endif
endforeach
