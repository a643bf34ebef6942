# Writes the `cuterion` command, which knows how to build a test program for each backend.

criterion_prefix = criterion_dep.get_variable(pkgconfig: 'prefix')
criterion_include = criterion_dep.get_variable(
  pkgconfig: 'includedir',
  default_value: criterion_prefix / 'include',
)
criterion_library = criterion_dep.get_variable(
  pkgconfig: 'libdir',
  default_value: criterion_prefix / 'lib',
)
criterion_compile_args = criterion_include == '/usr/include' ? [] : ['-I' + criterion_include]
criterion_link_args = ['-lcriterion']
if criterion_prefix != '/usr'
  criterion_link_args += ['-L' + criterion_library, '-Wl,-rpath,' + criterion_library]
endif

command_args = ['--build', meson.project_build_root(), '--cc', '\t'.join(cc.cmd_array())]
foreach folder : ['bindir', 'datadir', 'includedir', 'libdir']
  command_args += ['--' + folder, get_option('prefix') / get_option(folder)]
endforeach
foreach name, offer : backends
  archives = []
  foreach library : offer['libraries']
    archives += import('fs').relative_to(library, meson.project_build_root() / 'framework')
  endforeach
  foreach field, words : {
    'nvcc': offer['nvcc'],
    'include_flags': criterion_compile_args + (name == 'host' ? [] : ['-I' + toolchain['cuda_include']]),
    'compile_flags': offer['compile_args'] + [one_error],
    'archives': archives,
    'link_flags': criterion_link_args + offer['link_args'],
  }
    command_args += ['--list', '\t'.join([name, field] + words)]
  endforeach
endforeach
run_command(python, files('../../tools/write_commands.py'), command_args, check: true)
