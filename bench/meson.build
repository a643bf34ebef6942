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
  foreach name, nvcc : {
    'sim-speed': sim_nvcc,
    'sim-speed-90a': [sim_nvcc[0], '-lineinfo', '-gencode=arch=compute_90a,code=compute_90a', '--no-compress'],
  }
    executable(
      name,
      custom_target(
        input: 'sim_speed.cu',
        output: name + '.o',
        command: [nvcc, '-c', '@INPUT@', '-o', '@OUTPUT@'],
      ),
      dependencies: sim_dep,
      link_language: 'c',
      build_by_default: false,
    )
  endforeach
endif
