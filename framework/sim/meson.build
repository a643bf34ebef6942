# The simulator: PTX and a CUDA runtime on the CPU. It knows nothing of tests.
sim_sources = files(
  'call_site.c',
  'device/device.c',
  'device/rehearsal.c',
  'kernel.c',
  'memory/filled.c',
  'memory/guards.c',
  'memory/memory.c',
  'problem.c',
  'ptxas.c',
  'source.c',
  'suspect.c',
  'table.c',
)
configure_file(
  output: 'ptxas_path.h',
  configuration: {'CT_SIM_PTXAS': '"@0@"'.format(import('fs').parent(sim_nvcc[0]) / 'ptxas')},
)
# A program may link this library alone.
sim_sources += files('../support/bounce.c', '../support/cores.c', '../support/frees.c')
sim_sources += files('../support/host_memory.c', '../support/settings.c', '../support/text.c')
sim_sources += files('../support/trace_choice.c', '../support/traffic.c')
# For parts that need flags of their own.
sim_libraries = []
sim_args = [
  '-O3',
  # In a large loop gcc takes the deeper branches to be cold, and copies rows there with `rep movs`.
  cc.get_id() == 'gcc' ? '--param=hot-bb-frequency-fraction=1000000000' : [],
  # It also joins the passes of a loop around one over threads, and then vectorises neither.
  cc.get_id() == 'gcc' ? '-fno-loop-unroll-and-jam' : [],
  '-ffp-contract=off',
  '-fno-strict-aliasing',
  '-Wno-psabi',
  lines_only,
]

foreach folder : ['ptx', 'instructions', 'decoder', 'machine', 'checks', 'mutation', 'runtime', 'fronts']
  subdir(folder)
endforeach

libcuterion_sim = static_library(
  'cuterion-sim',
  sim_sources,
  c_args: sim_args,
  link_whole: sim_libraries,
  include_directories: public_include,
  dependencies: internals_dep,
  override_options: apart,
  install: not meson.is_subproject(),
)
sim_dep = declare_dependency(
  link_with: libcuterion_sim,
  link_args: ['-lstdc++', '-lm', '-lpthread'],
  include_directories: public_include,
  dependencies: internals_dep,
)

subdir('fronts/shared')
