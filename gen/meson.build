framework_sources += files(
  'generators.c',
  'patterns.c',
  'segments.c',
)
