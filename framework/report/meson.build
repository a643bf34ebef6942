framework_sources += files(
  'console.c',
  'coverage.c',
  'escape.c',
  'inspection.c',
  'json.c',
  'json_reader.c',
  'results.c',
  'summary.c',
  'tap.c',
  'timings.c',
  'xml.c',
)
