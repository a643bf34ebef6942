# What `meson install` gives beside the archives.

fs = import('fs')
tools_folder = get_option('datadir') / 'cuterion'
install_subdir('../framework/include/cuterion', install_dir: get_option('includedir'))
caches = []
foreach folder : ['', 'planning', 'reading', 'reporting', 'running', 'simulating', 'stamping']
  caches += folder / '__pycache__'
endforeach
install_subdir('../tools/cuterion', install_dir: tools_folder, exclude_directories: caches)
install_data('../tools/param_expand.py', install_dir: tools_folder)
install_data('../suites/meson.build', install_dir: tools_folder / 'suites')
install_data(
  files('../examples/first/reverse.c', '../examples/first/reverse.inl'),
  install_dir: tools_folder / 'examples/first',
)
cmake_folder = get_option('libdir') / 'cmake/Cuterion'
pkgconfig_folder = get_option('libdir') / 'pkgconfig'
install_data('CuterionAddSuite.cmake', 'CuterionCheckLabels.cmake', install_dir: cmake_folder)

# The packages find the prefix from their own place, so that it can be moved.
prefix = get_option('prefix')
package = {
  'version': meson.project_version(),
  # The runner knows the internals of the Criterion that it was built with.
  'criterion_version': criterion_dep.version(),
  'backends': ' '.join(backends.keys()),
  'default_backend': backend,
  'cmake_prefix': fs.relative_to(prefix, prefix / cmake_folder),
  'prefix': '${pcfiledir}' / fs.relative_to(prefix, prefix / pkgconfig_folder),
  'quote': '',
}
# pkg-config puts a backslash before each space in pcfiledir, and readers of a variable keep it.
# Meson's pkgconfig module would do so too.
if prefix.contains(' ')
  package += {'prefix': prefix, 'quote': '"'}
endif
foreach folder : ['datadir', 'includedir', 'libdir']
  package += {folder: fs.relative_to(prefix / get_option(folder), prefix)}
endforeach

# In a prefix that its users cannot write to, each command would compile the tools anew.
meson.add_install_script(
  python,
  '-c',
  '''import compileall, os, sys
folder = os.path.join(os.environ["MESON_INSTALL_DESTDIR_PREFIX"], sys.argv[1])
compileall.compile_dir(folder, ddir=sys.argv[2], quiet=1)''',
  package['datadir'] / 'cuterion',
  prefix / tools_folder,
)

# Each has a template, a name, a folder and values of its own.
package_files = [
  ['CuterionConfig.cmake.in', 'CuterionConfig.cmake', cmake_folder, {}],
  ['CuterionConfigVersion.cmake.in', 'CuterionConfigVersion.cmake', cmake_folder, {}],
]
commands = {'cuterion': get_option('bindir')}
foreach name, offer : backends
  commands += {'cuterion-' + name: tools_folder / 'bin'}
  command = name == backend ? get_option('bindir') / 'cuterion' : tools_folder / f'bin/cuterion-@name@'
  libraries = []
  foreach library : offer['libraries']
    libraries += library.name()
  endforeach
  # The user's compiler may be another than ours, so these flags suit both gcc and clang. The host
  # backend finds a kernel's shared memory by its section, which LTO would lose.
  compile_args = offer['compile_args'] + ['-Wfatal-errors', '-fno-lto']
  values = offer['variables'] + {
    'command': fs.relative_to(prefix / command, prefix),
    'libraries': ' '.join(libraries),
    'library_flags': '-l' + ' -l'.join(libraries),
    # Both formats take a word with spaces in double quotes.
    'compile_args': '"' + '" "'.join(compile_args) + '"',
    'link_args': '"' + '" "'.join(offer['link_args']) + '"',
  }
  package_files += [
    ['CuterionBackend.cmake.in', f'CuterionBackend-@name@.cmake', cmake_folder, values],
    ['cuterion.pc.in', f'cuterion-backend-@name@.pc', pkgconfig_folder, values],
  ]
  if name == backend
    package_files += [['cuterion.pc.in', 'cuterion.pc', pkgconfig_folder, values]]
  endif
endforeach
if has_sim
  # nvcc may be the linker, and it takes only -L and -l as the C compiler does.
  values = {
    # With line tables for host code, a report can name a call or an access there.
    'nvcc_flags': ' '.join(sim_nvcc_flags + ['-Xcompiler=-g1']),
    'cuda_include': toolchain['cuda_include'],
    'runtime_link_args': ' '.join(runtime_link_args),
  }
  package_files += [['cuterion-sim.pc.in', 'cuterion-sim.pc', pkgconfig_folder, values]]
endif

foreach file : package_files
  configure_file(
    input: file[0],
    output: file[1],
    install_dir: file[2],
    configuration: package + file[3],
    format: 'cmake@',
  )
endforeach
foreach command, folder : commands
  configure_file(
    output: command,
    command: ['cp', meson.project_build_root() / 'install' / command, '@OUTPUT@'],
    install_dir: folder,
  )
endforeach
