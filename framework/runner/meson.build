framework_sources += files(
  'capture.c',
  'catalog.c',
  'criterion/hooks.c',
  'criterion/sandbox.c',
  'criterion/tests.c',
  'execute.c',
  'executor.c',
  'help.c',
  'in_process.c',
  'options.c',
  'outcome.c',
  'crew.c',
  'process.c',
  'program.c',
  'record.c',
  'replay.c',
  'run.c',
  'selection.c',
  'shard.c',
  'shrink.c',
  'signals.c',
  'tags.c',
)

# The only symbols outside the ct_ prefix. Link them before Criterion, which has a main of its own.
entry_sources = files('criterion/wraps.c', 'main.c')

runner_link_args = []
foreach symbol : [
  'cr_log',
  'cr_theory_main',
  'cri_assert_node_send',
  'criterion_abort_test',
  'criterion_internal_test_main',
  'criterion_internal_test_setup',
  'criterion_internal_test_teardown',
  'criterion_send_assert',
  'criterion_skip_test',
  'criterion_test_die',
]
  runner_link_args += '-Wl,--wrap=' + symbol
endforeach
