framework_sources += files(
  'backend.c',
  'blocks.c',
  'bulk.c',
  'faults.c',
  'fiber.c',
  'limits.c',
  'memory.c',
  'shared.c',
  'sync.c',
  'threads.c',
)
