framework_sources += files(
  'arena.c',
  'buffer.c',
  'layout.c',
  'poisons.c',
  'pool.c',
  'shape.c',
  'storage.c',
  'sums.c',
  'undefined.c',
  'value.c',
)
