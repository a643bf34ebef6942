cc = meson.get_compiler('c')
python = find_program('python3', version: '>=3.9')
criterion_dep = dependency('criterion', version: '>=2.4')

configure_args = ['--backend', get_option('ct_backend'), '--build', meson.project_build_root()]
# The simulator's own tests run on every backend, where there is a toolkit.
configure_args += builds_tests ? ['--offer-sim'] : []
configure_args += get_option('werror') ? ['--werror'] : []
foreach folder : ['bindir', 'datadir', 'includedir']
  configure_args += ['--' + folder, get_option('prefix') / get_option(folder)]
endforeach
criterion_include = criterion_dep.get_variable(pkgconfig: 'includedir', default_value: '')
if criterion_include == ''
  criterion_include = criterion_dep.get_variable(pkgconfig: 'prefix') / 'include'
endif
foreach flag, words : {
  'cc': cc.cmd_array(),
  'include-flag': criterion_include == '/usr/include' ? [] : ['-I' + criterion_include],
  'architecture': get_option('gpu_arch'),
  'nvcc-flag': get_option('nvcc_args'),
}
  foreach word : words
    configure_args += f'--@flag@=@word@'
  endforeach
endforeach

configured = run_command(python, files('configure.py'), configure_args, check: false)
if configured.returncode() != 0
  error(configured.stderr().strip())
endif
toolchain = {}
foreach line : configured.stdout().splitlines()
  name = line.split('=')[0]
  toolchain += {name: line.replace(name + '=', '')}
endforeach

backend = toolchain['backend']
nvcc = toolchain.get('nvcc', '').split('\t')
has_sim = 'sim_nvcc' in toolchain
# The command that compiles for the simulator, and the flags of it that any program needs.
sim_nvcc = toolchain.get('sim_nvcc', '').split('\t')
sim_nvcc_flags = toolchain.get('sim_nvcc_flags', '').split('\t')
cuterion_command = meson.project_build_root() / 'bin/cuterion'
summary('backend', '@0@ (@1@)'.format(backend, toolchain['reason']))
if 'no_sim' in toolchain
  summary('simulator', 'not built (@0@)'.format(toolchain['no_sim']))
endif
