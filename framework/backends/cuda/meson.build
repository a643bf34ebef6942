framework_sources += files(
  '../assertion.c',
  '../untried.c',
  '../uninspected.c',
  '../unwatched.c',
  'assertion.c',
  'backend.c',
  'driver.c',
  'leftovers.c',
  'memory.c',
  'parents.c',
  'status.c',
  'stopwatch.c',
  'transfers.c',
  'variables.c',
)

# The calls that leftovers.c intercepts.
foreach call : [
  '__cudaRegisterFatBinary',
  'cudaDeviceReset',
  'cudaDeviceSetLimit',
  'cudaFuncSetAttribute',
  'cudaGetErrorString',
  'cudaGetLastError',
  'cudaPeekAtLastError',
]
  backend_link_args += '-Wl,--wrap=' + call
endforeach

framework_sources += custom_target(
  input: 'bulk.cu',
  output: 'bulk.o',
  depfile: 'bulk.d',
  command: [
    nvcc,
    '-I' + meson.project_source_root() / 'framework',
    '-I' + meson.project_source_root() / 'framework/include',
    ['-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'],
  ],
)
