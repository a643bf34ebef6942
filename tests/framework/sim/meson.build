# The simulator by itself, whichever backend the build has.
trials = static_library(
  'sim-trials',
  'instructions/computing.c',
  'instructions/memory.c',
  'instructions/operands.c',
  'instructions/threads.c',
  'instructions/trial.c',
  dependencies: sim_dep,
  override_options: apart,
)
cuda_headers = '-isystem' + toolchain['cuda_include']
executable(
  'sim-record',
  'instructions/record.c',
  c_args: cuda_headers,
  link_with: trials,
  link_args: '-ldl',
  dependencies: sim_dep,
)
test(
  'sim_instructions',
  executable(
    'sim-answers',
    'instructions/answers.c',
    'instructions/vocabulary.c',
    link_with: trials,
    dependencies: sim_dep,
    override_options: apart,
  ),
  args: files('instructions/answers.txt'),
  protocol: 'tap',
  suite: 'sim',
  timeout: 600,
)
