# `mended` holds corrections to Criterion's headers, and must come before them.
public_include = include_directories('include', 'include/cuterion/internal/mended')
internals_dep = declare_dependency(
  include_directories: include_directories('.'),
  compile_args: ['-D_GNU_SOURCE'],
)
# Files have static names in common, so they cannot be compiled as one.
apart = ['unity=off']

# Defines `sim_dep`.
has_sim = has_sim and import('fs').exists('sim/meson.build')
if has_sim
  subdir('sim')
endif

backend_link_args = []
foreach folder : [
  'support',
  'elements',
  'backends' / backend,
  'cases',
  'buffers',
  'checks',
  'launch',
  'report',
  'runner',
]
  subdir(folder)
endforeach

# What a project's tests compile and link with.
public_compile_args = ['-Wno-psabi']
# libcuterion calls the wrappers, and a linker does not go back to the archive before it.
public_link_args = runner_link_args + ['-Wl,--undefined=__wrap_criterion_send_assert', '-lm']
public_link_args += backend_link_args
# What nvcc's objects and either runtime need.
runtime_link_args = ['-lstdc++', '-ldl', '-lrt', '-lpthread']
if backend == 'host'
  # Kernels pun types freely, and a large frame must not step over a fiber's guard page.
  public_compile_args += ['-fno-strict-aliasing', '-fstack-clash-protection']
else
  public_compile_args += '-isystem' + toolchain['cuda_include']
  if backend == 'cuda'
    public_link_args += ['-L' + toolchain['cuda_library'], '-lcudart_static']
  endif
  public_link_args += runtime_link_args
endif
backend_deps = backend == 'sim' ? [sim_dep] : []

# A typo in a template is an error in each of its instantiations, and one is enough.
one_error = cc.get_id() == 'gcc' ? '-fmax-errors=1' : '-ferror-limit=1'

library_options = {
  'install': not meson.is_subproject(),
  'include_directories': public_include,
  'dependencies': [criterion_dep, internals_dep, backend_deps],
  'override_options': apart,
  'c_args': public_compile_args + [
    '-DCT_LIBRARY_',
    '-DCT_VERSION="@0@"'.format(meson.project_version()),
    '-DCT_CRITERION_VERSION="@0@"'.format(criterion_dep.version()),
    # One seed gives the same bits on every machine.
    '-ffp-contract=off',
  ],
}
libcuterion = static_library('cuterion', framework_sources, kwargs: library_options)
libcuterion_main = static_library('cuterion_main', entry_sources, kwargs: library_options)

public_variables = {'backend': backend, 'kernels_suffix': backend == 'host' ? 'c' : 'o'}
cuterion_dep = declare_dependency(
  include_directories: public_include,
  compile_args: [public_compile_args, one_error],
  link_with: [libcuterion_main, libcuterion],
  link_args: public_link_args,
  dependencies: [
    criterion_dep,
    backend == 'sim' ? sim_dep.partial_dependency(links: true, link_args: true) : [],
  ],
  variables: public_variables + {'command': cuterion_command},
)
meson.override_dependency('cuterion', cuterion_dep)
