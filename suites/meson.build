# Turns the dictionary `cuterion_suites` into an executable for each %PARAM% variant, and a test for
# each set of tags that its cases have.
# Meson has no functions, so a project enters this folder, once, with subdir().
#
#   cuterion_suites = {'reverse': {'source': 'tests/reverse.c'}}
#
# 'source' is given with files(), or as a path from the project's root. A suite may also have
#   'sources'              more C files, given with files()
#   'dependencies'         to compile and link with
#   'include_directories'  made with include_directories()
#   'args'                 for the C compiler
#   'nvcc_args'            for nvcc; the host backend has no use for them
#   'backend'              'cuda', 'sim' or 'host', in place of the one that Cuterion was set up with
#   'depends'              targets that write headers which the suite includes
#   'test'                 false, to build it only on demand and not run it
# Include paths and macros, wherever they come from, reach the templates too.
#
# Afterwards `cuterion_executables` and `cuterion_variants` hold, by target name, each executable
# and a dependency that links the same cases into another.

ct_fs = import('fs')
ct_default = dependency('cuterion')
# pkg-config puts a backslash before each space in the path of a prefix that has been moved.
ct_command = find_program(ct_default.get_variable('command').replace('\\ ', ' '))
ct_keys = ['source', 'sources', 'dependencies', 'include_directories', 'args', 'depends', 'test']
ct_keys += ['nvcc_args', 'backend']

ct_plan_args = []
ct_sources = {}
ct_packages = {}
ct_stamps = {}
ct_options = {}
ct_libraries = {}
foreach ct_name, ct_suite : cuterion_suites
  foreach ct_key : ct_suite.keys()
    if ct_key not in ct_keys
      error(f'suite @ct_name@ has the key "@ct_key@"; the keys are', ', '.join(ct_keys))
    endif
  endforeach

  ct_source = [] + ct_suite.get('source', [])
  if ct_source.length() != 1
    error(f'suite @ct_name@ needs one "source"; other C files go in "sources"')
  endif
  ct_source = ct_source[0]
  # Meson cannot ask for a type, but only a string equals its own text.
  if ct_source in [ct_fs.name(ct_source), ct_fs.parent(ct_source) / ct_fs.name(ct_source)]
    ct_source = files(meson.project_source_root() / ct_source)[0]
  endif
  ct_sources += {ct_name: ct_source}
  ct_plan_args += ct_name + '=' + ct_source.full_path()

  if 'backend' in ct_suite
    ct_backend = ct_suite['backend']
    ct_dep = dependency('cuterion-backend-' + ct_backend, required: false)
    if not ct_dep.found()
      error(
        f'suite @ct_name@ asks for the backend "@ct_backend@", which this Cuterion lacks.',
        'There are host, and with nvcc, cuda and sim; a subproject needs other_backends=enabled.',
      )
    endif
    ct_stamp = [find_program(ct_dep.get_variable('command').replace('\\ ', ' ')), 'stamp']
  else
    ct_dep = ct_default
    ct_stamp = [ct_command, 'stamp']
  endif
  ct_nvcc_args = []
  foreach ct_words : [] + ct_suite.get('nvcc_args', [])
    foreach ct_word : [] + ct_words
      ct_nvcc_args += '--nvcc-arg=' + ct_word
    endforeach
  endforeach
  ct_packages += {ct_name: ct_dep}
  ct_stamps += {ct_name: {'command': ct_stamp, 'args': ct_nvcc_args}}

  ct_options += {
    ct_name: {
      'c_args': ct_suite.get('args', []),
      'include_directories': ct_suite.get('include_directories', []),
      'implicit_include_directories': false,
    },
  }
  if 'sources' in ct_suite
    ct_libraries += {
      ct_name: static_library(
        ct_name,
        ct_suite['sources'],
        ct_suite.get('depends', []),
        dependencies: [ct_dep, ct_suite.get('dependencies', [])],
        build_by_default: false,
        kwargs: ct_options[ct_name],
      ),
    }
  endif
endforeach

# An edit reruns the plan, which is quick. Only a plan that has changed makes Meson reconfigure.
ct_plan_path = meson.current_build_dir() / 'suites.plan'
ct_plan = run_command(
  ct_command,
  ['plan', '--print', ct_plan_path, ct_plan_path + '.d', ct_plan_args],
  check: false,
)
if ct_plan.returncode() != 0
  error(ct_plan.stderr().strip())
endif
# `watch` starts this list if it cannot add the plan to build.ninja. Meson reconfigures after an
# edit to any file that was an argument of run_command().
if ct_fs.exists(ct_plan_path + '.sources')
  ct_watched = run_command('cat', ct_plan_path + '.sources', check: true).stdout().splitlines()
  run_command('true', ct_watched, check: true)
endif
custom_target(
  'suites.plan',
  output: 'suites.plan',
  depfile: 'suites.plan.d',
  command: [ct_command, 'plan', '@OUTPUT@', '@DEPFILE@', ct_plan_args],
)
meson.add_postconf_script(ct_command, 'watch', meson.global_build_root(), ct_plan_path)

cuterion_executables = {}
cuterion_variants = {}
ct_tests = []
ct_project_tags = ''
foreach ct_line : ct_plan.stdout().splitlines()
  ct_fields = ct_line.split('\t')
  ct_suite = cuterion_suites[ct_fields[0]]
  ct_dep = ct_packages[ct_fields[0]]
  ct_target = ct_fields[2]
  ct_is_test = ct_suite.get('test', true)
  ct_links = declare_dependency(
    link_whole: ct_libraries.get(ct_fields[0], []),
    dependencies: [ct_dep, ct_suite.get('dependencies', [])],
  )

  ct_stamped = custom_target(
    ct_target + '.stamp',
    input: ct_sources[ct_fields[0]],
    output: [ct_target + '.tests.c', ct_target + '.kernels.' + ct_dep.get_variable('kernels_suffix')],
    depfile: ct_target + '.d',
    depends: ct_suite.get('depends', []),
    command: [
      ct_stamps[ct_fields[0]]['command'],
      ['@INPUT@', '@OUTPUT@', '@DEPFILE@', '--variant=' + ct_fields[1]],
      ct_stamps[ct_fields[0]]['args'],
      # Written by `watch`.
      '--flags=' + meson.current_build_dir() / ct_target + '.tests.flags',
    ],
  )
  ct_executable = executable(
    ct_target,
    ct_stamped,
    dependencies: ct_links,
    # The host backend finds a kernel's shared memory by its section, which LTO would lose. The
    # two units each have static names that the other has, and `watch` looks for each by name.
    override_options: ['b_lto=false', 'unity=off'],
    build_by_default: ct_is_test,
    kwargs: ct_options[ct_fields[0]],
  )
  cuterion_executables += {ct_target: ct_executable}
  cuterion_variants += {
    ct_target: declare_dependency(
      objects: ct_executable.extract_all_objects(recursive: false),
      dependencies: ct_links,
    ),
  }

  if ct_is_test
    ct_project_tags += ct_project_tags.contains(ct_fields[4]) ? '' : ct_fields[4]
    foreach ct_index : range(5, ct_fields.length())
      ct_group = ct_fields[ct_index].split('=')
      ct_tests += {
        'target': ct_target,
        'options': {
          'args': ['--harness'] + (ct_group[1] == '' ? [] : ['--tag', ct_group[1]]),
          'suite': ct_group[0] == '' ? [] : ct_group[0].split(','),
          # Contexts that share a GPU take longer together than in turn.
          'is_parallel': ct_dep.get_variable('backend') != 'cuda',
        },
      }
    endforeach
  endif
endforeach

foreach ct_number : range(ct_tests.length())
  ct_test = ct_tests[ct_number]
  test(
    ct_test['target'],
    cuterion_executables[ct_test['target']],
    env: {
      'CUTERION_PROJECT_TAGS': ct_project_tags,
      'CUTERION_PROJECT_TESTS': ct_tests.length().to_string(),
      'CUTERION_TEST_NUMBER': ct_number.to_string(),
      'CUTERION_IDLE_TESTS': meson.current_build_dir() / 'idle-tests',
    },
    protocol: 'tap',
    # The runner times each case.
    timeout: 0,
    kwargs: ct_test['options'],
  )
endforeach

foreach ct_tool : ['memcheck', 'racecheck', 'initcheck', 'synccheck']
  add_test_setup(
    ct_tool,
    exe_wrapper: [ct_command, 'sanitize', ct_tool],
    exclude_suites: ['scripts', 'large'],
  )
endforeach
