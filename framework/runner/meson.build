# Lowest first: a folder includes and calls only those before it.
framework_sources += files(
  'records/catalog.c',
  'records/inspection.c',
  'records/output.c',
  'records/record.c',
)
framework_sources += files(
  'criterion/hooks.c',
  'criterion/messages.c',
  'criterion/sandbox.c',
  'criterion/tests.c',
)
framework_sources += files(
  'command_line/flags.c',
  'command_line/help.c',
  'command_line/options.c',
  'command_line/replay.c',
  'command_line/selection.c',
  'command_line/shard.c',
  'command_line/tags.c',
)
framework_sources += files(
  'executors/crew.c',
  'executors/execute.c',
  'executors/executor.c',
  'executors/in_process.c',
  'executors/process.c',
  'executors/sandboxed.c',
  'executors/shared.c',
  'executors/signals.c',
)
framework_sources += files(
  'mutation/campaign.c',
  'mutation/mutate.c',
  'mutation/remedies.c',
  'mutation/rounds.c',
  'mutation/schema.c',
  'mutation/survey.c',
  'mutation/wording.c',
)
framework_sources += files(
  'program/coverage_run.c',
  'program/idle_tests.c',
  'program/outcome.c',
  'program/program.c',
  'program/report_files.c',
  'program/run.c',
  'program/shrink.c',
)

# The only symbols outside the ct_ prefix. Link them before Criterion, which has a main of its own.
entry_sources = files('criterion/wraps.c', 'program/main.c')

subdir('criterion/probe')

configure_file(
  output: 'fallback.h',
  configuration: {'CT_HOST_IS_FALLBACK': (backend == 'host' and get_option('ct_backend') == 'auto').to_int()},
)
