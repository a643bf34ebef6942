cuterion_suites += {
  'bench_empty': {'source': files('empty.c'), 'test': false},
  'bench_bulk': {'source': files('bulk.c'), 'test': false},
}
if backend == 'cuda'
  executable(
    'context',
    'context.c',
    c_args: ['-isystem', toolchain['cuda_include']],
    link_args: ['-L' + toolchain['cuda_library'], '-lcudart_static', '-ldl', '-lrt', '-lpthread'],
    build_by_default: false,
  )
endif
if has_sim
  executable('plain-speed', 'plain.c', c_args: ['-O3', '-march=native'], build_by_default: false)
  executable(
    'sim-speed',
    custom_target(
      input: 'sim_speed.cu',
      output: 'sim_speed.o',
      command: [sim_nvcc, '-c', '@INPUT@', '-o', '@OUTPUT@'],
    ),
    dependencies: sim_dep,
    link_language: 'c',
    build_by_default: false,
  )
endif
