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
