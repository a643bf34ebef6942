framework_sources += files('../untimed.c', 'backend.c', 'faults.c', 'memory.c', 'watch.c')
configure_file(
  output: 'architecture.h',
  configuration: {'CT_SIM_BUILT_FOR': (get_option('gpu_arch') + ['80'])[0].strip('a')},
)
