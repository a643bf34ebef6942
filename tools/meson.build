cc = meson.get_compiler('c')
python = find_program('python3', version: '>=3.9')
criterion_dep = dependency('criterion', version: '>=2.4')

configure_args = ['--backend', get_option('ct_backend'), '--build', meson.project_build_root()]
if get_option('other_backends').disable_auto_if(meson.is_subproject()).allowed()
  configure_args += '--offer-others'
endif
configure_args += get_option('werror') ? ['--werror'] : []
foreach flag, words : {'architecture': get_option('gpu_arch'), 'nvcc-flag': get_option('nvcc_args')}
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

# What a suite gets if it asks for none, and then the others.
backend = toolchain['backend']
backend_names = toolchain['backends'].split('\t')
has_sim = 'sim' in backend_names
# The command that compiles for the simulator, and the flags of it that any program needs.
sim_nvcc = toolchain.get('sim_nvcc', '').split('\t')
sim_nvcc_flags = toolchain.get('sim_nvcc_flags', '').split('\t')
cuterion_command = meson.project_build_root() / 'bin/cuterion'
summary('backend', '@0@ (@1@)'.format(backend, toolchain['reason']))
summary('backends on offer', ', '.join(backend_names))
if 'no_sim' in toolchain
  summary('simulator', 'not built (@0@)'.format(toolchain['no_sim']))
endif
