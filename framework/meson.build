# `mended` holds corrections to Criterion's headers, and must come before them.
public_include = include_directories('include', 'include/cuterion/internal/mended')
internals_dep = declare_dependency(
  include_directories: include_directories('.'),
  compile_args: ['-D_GNU_SOURCE'],
)
# Files have static names in common, so they cannot be compiled as one.
apart = ['unity=off']

# Optimised, the libraries keep just what a backtrace needs, and build a seventh sooner.
lines_only = get_option('debug') and get_option('optimization') not in ['0', 'g'] ? ['-g1'] : []

# Defines `sim_dep`.
if has_sim
  subdir('sim')
endif

foreach folder : ['support', 'elements', 'cases', 'buffers', 'checks', 'launch', 'report', 'runner']
  subdir(folder)
endforeach
common_sources = framework_sources

# What nvcc's objects and either runtime need.
runtime_link_args = ['-lstdc++', '-ldl', '-lrt', '-lpthread']
# A typo in a template is an error in each of its instantiations, and one is enough.
one_error = cc.get_id() == 'gcc' ? '-fmax-errors=1' : '-ferror-limit=1'

# Each backend has a library of its own. They share the objects of the folders above.
backends = {}
foreach name : backend_names
  if name == 'sim' and not has_sim
    continue
  endif
  framework_sources = []
  backend_link_args = []
  nvcc = toolchain.get(name + '_nvcc', '').split('\t')
  subdir('backends' / name)

  # What a project's tests compile and link with.
  compile_args = ['-Wno-psabi']
  # libcuterion calls the wrappers, and a linker does not go back to the archive before it.
  link_args = runner_link_args + ['-Wl,--undefined=__wrap_criterion_send_assert', '-lm']
  link_args += backend_link_args
  if name == 'host'
    # Kernels pun types freely, and a large frame must not step over a fiber's guard page.
    compile_args += ['-fno-strict-aliasing', '-fstack-clash-protection']
  else
    compile_args += '-isystem' + toolchain['cuda_include']
    link_args += name == 'cuda' ? ['-L' + toolchain['cuda_library'], '-lcudart_static'] : []
    link_args += runtime_link_args
  endif

  library_options = {
    'install': not meson.is_subproject(),
    'build_by_default': name == backend or not meson.is_subproject(),
    'include_directories': public_include,
    'dependencies': [criterion_dep, internals_dep, name == 'sim' ? sim_dep : []],
    'override_options': apart,
    'c_args': compile_args + [
      '-DCT_LIBRARY_',
      '-DCT_VERSION="@0@"'.format(meson.project_version()),
      '-DCT_CRITERION_VERSION="@0@"'.format(criterion_dep.version()),
      # One seed gives the same bits on every machine.
      '-ffp-contract=off',
      # Moving a ct_value as one vector stalls on the two stores that made it.
      '-fno-tree-slp-vectorize',
      # gdb reads a thread's indices from the host's library.
      name == 'host' ? [] : lines_only,
    ],
  }
  if name == backend
    library = static_library(
      'cuterion',
      common_sources,
      framework_sources,
      c_pch: 'support/precompiled/usual.h',
      kwargs: library_options,
    )
    libcuterion = library
    # Every backend links it, so it must not bring this one's runtime along.
    alone = {'dependencies': [criterion_dep, internals_dep]}
    libcuterion_main = static_library('cuterion_main', entry_sources, kwargs: library_options + alone)
  else
    library = static_library(
      'cuterion-backend-' + name,
      framework_sources,
      objects: libcuterion.extract_objects(common_sources),
      kwargs: library_options,
    )
  endif

  variables = {'backend': name, 'kernels_suffix': name == 'host' ? 'c' : 'o'}
  package_dep = declare_dependency(
    include_directories: public_include,
    compile_args: [compile_args, one_error],
    link_with: [libcuterion_main, library],
    link_args: link_args,
    dependencies: [
      criterion_dep,
      name == 'sim' ? sim_dep.partial_dependency(links: true, link_args: true) : [],
    ],
    variables: variables + {'command': cuterion_command + (name == backend ? '' : '-' + name)},
  )
  meson.override_dependency('cuterion-backend-' + name, package_dep)
  backends += {
    name: {
      'dependency': package_dep,
      'variables': variables,
      'libraries': [libcuterion_main, library] + (name == 'sim' ? [libcuterion_sim] : []),
      'nvcc': nvcc,
      'compile_args': compile_args,
      'link_args': link_args,
    },
  }
endforeach

nvcc = backends[backend]['nvcc']
cuterion_dep = backends[backend]['dependency']
meson.override_dependency('cuterion', cuterion_dep)
