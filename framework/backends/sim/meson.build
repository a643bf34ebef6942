framework_sources += files('../untimed.c', '../assertion.c', 'assertion.c', 'backend.c', 'faults.c', 'inspect.c', 'lanes.c', 'memory.c', 'trials.c', 'watch.c')
configure_file(
  output: 'architecture.h',
  configuration: {'CT_SIM_BUILT_FOR': '"@0@"'.format(toolchain['sim_architecture'])},
)
