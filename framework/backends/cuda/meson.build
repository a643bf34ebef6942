framework_sources += files('backend.c', 'driver.c', 'memory.c', 'transfers.c')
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
