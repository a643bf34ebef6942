framework_sources += files(
  'arguments.c',
  'audit.c',
  'launch.c',
  'messages.c',
  'scratch.c',
  'timing.c',
)
if backend != 'cuda'
  framework_sources += files('../backends/untimed.c')
endif
