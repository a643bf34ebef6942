framework_sources += files(
  'arguments.c',
  'assertion.c',
  'audit.c',
  'launch.c',
  'messages.c',
  'scratch.c',
  'timing.c',
)
