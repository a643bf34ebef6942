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
if backend == 'cuda'
  public_compile_args += '-isystem' + toolchain['cuda_include']
  public_link_args += ['-L' + toolchain['cuda_library'], '-lcudart_static']
  public_link_args += ['-lstdc++', '-ldl', '-lrt', '-lpthread']
else
  # Kernels pun types freely, and a large frame must not step over a fiber's guard page.
  public_compile_args += ['-fno-strict-aliasing', '-fstack-clash-protection']
endif

# A typo in a template is an error in each of its instantiations, and one is enough.
one_error = cc.get_id() == 'gcc' ? '-fmax-errors=1' : '-ferror-limit=1'

public_include = include_directories('include')
internals_dep = declare_dependency(
  include_directories: include_directories('.'),
  compile_args: ['-D_GNU_SOURCE'],
)
library_options = {
  'install': not meson.is_subproject(),
  'include_directories': public_include,
  'dependencies': [criterion_dep, internals_dep],
  'c_args': public_compile_args + [
    '-DCT_VERSION="@0@"'.format(meson.project_version()),
    '-DCT_CRITERION_VERSION="@0@"'.format(criterion_dep.version()),
    # One seed gives the same bits on every machine.
    '-ffp-contract=off',
  ],
}
libcuterion = static_library('cuterion', framework_sources, kwargs: library_options)
libcuterion_main = static_library('cuterion_main', entry_sources, kwargs: library_options)

public_variables = {'backend': backend, 'kernels_suffix': backend == 'cuda' ? 'o' : 'c'}
cuterion_dep = declare_dependency(
  include_directories: public_include,
  compile_args: [public_compile_args, one_error],
  link_with: [libcuterion_main, libcuterion],
  link_args: public_link_args,
  dependencies: criterion_dep,
  variables: public_variables + {'command': cuterion_command},
)
meson.override_dependency('cuterion', cuterion_dep)
