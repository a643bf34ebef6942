# What `meson install` gives beside the archives.

tools_folder = get_option('datadir') / 'cuterion'
install_subdir('../framework/include/cuterion', install_dir: get_option('includedir'))
install_subdir(
  '../tools/cuterion',
  install_dir: tools_folder,
  exclude_directories: [
    '__pycache__',
    'planning/__pycache__',
    'reading/__pycache__',
    'reporting/__pycache__',
    'stamping/__pycache__',
  ],
)
install_data('../tools/param_expand.py', install_dir: tools_folder)
install_data('../suites/meson.build', install_dir: tools_folder / 'suites')
configure_file(
  output: 'cuterion',
  command: ['cp', meson.project_build_root() / 'install/cuterion', '@OUTPUT@'],
  install_dir: get_option('bindir'),
)

# The user's compiler may be another than ours, so these flags suit both gcc and clang. The host
# backend finds a kernel's shared memory by its section, which LTO would lose.
installed_compile_args = public_compile_args + ['-Wfatal-errors', '-fno-lto']

package = public_variables + {
  'version': meson.project_version(),
  # The runner knows the internals of the Criterion that it was built with.
  'criterion_version': criterion_dep.version(),
  # Both formats take a word with spaces in double quotes.
  'compile_args': '"' + '" "'.join(installed_compile_args) + '"',
  'link_args': '"' + '" "'.join(public_link_args) + '"',
  'sim_library': backend == 'sim' ? '-lcuterion-sim' : '',
}
foreach folder : ['prefix', 'bindir', 'datadir', 'includedir', 'libdir']
  package += {folder: get_option('prefix') / get_option(folder)}
endforeach

package_files = {
  'cuterion.pc': 'pkgconfig',
  'CuterionConfig.cmake': 'cmake/Cuterion',
  'CuterionConfigVersion.cmake': 'cmake/Cuterion',
}
if has_sim
  package_files += {'cuterion-sim.pc': 'pkgconfig'}
  # nvcc may be the linker, and it takes only -L and -l as the C compiler does.
  package += {
    'nvcc_flags': ' '.join(sim_nvcc_flags),
    'cuda_include': toolchain['cuda_include'],
    'runtime_link_args': ' '.join(runtime_link_args),
  }
endif

# Meson's pkgconfig module puts a backslash before each space in a variable, and readers keep it.
foreach name, folder : package_files
  configure_file(
    input: name + '.in',
    output: name,
    configuration: package,
    format: 'cmake@',
    install_dir: get_option('libdir') / folder,
  )
endforeach
install_data('CuterionAddSuite.cmake', install_dir: get_option('libdir') / 'cmake/Cuterion')
