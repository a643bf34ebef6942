framework_sources += files(
  'arguments.c',
  'assertion.c',
  'audit.c',
  'launch.c',
  'messages.c',
  'scratch.c',
  'tensor_maps.c',
  'timing.c',
)
