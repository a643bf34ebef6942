framework_sources += files(
  'case.c',
  'doubts.c',
  'lists.c',
  'loops.c',
  'ownership.c',
  'sections.c',
  'verdict.c',
)
