# The replacement for libcudart.
runtime_library = static_library(
  'cuterion-sim-runtime',
  files(
    'allocations.c',
    'call.c',
    'capture.c',
    'copies.c',
    'cuda12.c',
    'device.c',
    'events.c',
    'executable.c',
    'fills.c',
    'functions.c',
    'graph.c',
    'handles.c',
    'image.c',
    'lacking.c',
    'launches.c',
    'modules.c',
    'names.c',
    'nodes.c',
    'operation.c',
    'pools.c',
    'properties.c',
    'queue.c',
    'schedule.c',
    'standalone.c',
    'streams.c',
  ),
  c_args: [sim_args, '-O1'],
  include_directories: public_include,
  dependencies: internals_dep,
  # complete.py reads its symbols.
  override_options: apart + ['b_lto=false'],
)
sim_libraries += runtime_library

# What differs between toolkits is asked of the toolkit.
sim_sources += custom_target(
  output: 'other_calls.c',
  capture: true,
  command: [
    python,
    files('complete.py'),
    find_program('nm'),
    runtime_library,
    cc.cmd_array(),
    '-isystem' + toolchain['cuda_include'],
  ],
)
sim_sources += custom_target(
  output: 'errors.c',
  capture: true,
  command: executable(
    'error-texts',
    'error_texts.c',
    c_args: '-isystem' + toolchain['cuda_include'],
    link_args: ['-L' + toolchain['cuda_library'], '-lcudart_static', '-lstdc++', '-ldl', '-lrt'],
    dependencies: dependency('threads'),
    override_options: ['b_sanitize=none'],
  ),
)
