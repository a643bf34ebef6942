sim_sources += files(
  'coverage.c',
  'races/flags.c',
  'races/knowledge.c',
  'races/observer.c',
  'races/ordering.c',
  'races/shadow.c',
  'races/timeline.c',
  'races/verdict.c',
  'races/wording.c',
  'reports.c',
)
