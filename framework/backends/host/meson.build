framework_sources += files(
  '../native_bulk.c',
  '../unwatched.c',
  'backend.c',
  'blocks.c',
  'faults.c',
  'fiber.c',
  'leftovers.c',
  'limits.c',
  'memory.c',
  'shared.c',
  'sync.c',
  'threads.c',
)
