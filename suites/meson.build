# Turns the dictionary `cuterion_suites` into an executable and a test for each %PARAM% variant.
# Meson has no functions, so a project enters this folder, once, with subdir().
#
#   cuterion_suites = {'reverse': {'source': files('reverse.c')}}
#
# A suite may also have
#   'args'          -I and -D flags for the source and its templates
#   'sources'       more C files
#   'dependencies'  to compile and link with
#   'test'          false, to build it only on demand and not run it
#
# Afterwards `cuterion_executables` and `cuterion_variants` hold, by target name, each executable
# and a dependency that links the same cases into another.

ct_dep = dependency('cuterion')
ct_command = find_program(ct_dep.get_variable('command'))
ct_backend = ct_dep.get_variable('backend')

ct_plan_args = []
ct_libraries = {}
foreach ct_name, ct_suite : cuterion_suites
  ct_plan_args += ct_name + '=' + ct_suite['source'][0].full_path()
  if 'sources' in ct_suite
    ct_libraries += {
      ct_name: static_library(
        ct_name,
        ct_suite['sources'],
        c_args: ct_suite.get('args', []),
        dependencies: [ct_dep, ct_suite.get('dependencies', [])],
        build_by_default: false,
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
custom_target(
  'suites.plan',
  output: 'suites.plan',
  depfile: 'suites.plan.d',
  command: [ct_command, 'plan', '@OUTPUT@', '@DEPFILE@', ct_plan_args],
)
meson.add_postconf_script(ct_command, 'watch', meson.global_build_root(), ct_plan_path)

cuterion_executables = {}
cuterion_variants = {}
foreach ct_line : ct_plan.stdout().splitlines()
  ct_fields = ct_line.split('\t')
  ct_suite = cuterion_suites[ct_fields[0]]
  ct_target = ct_fields[2]
  ct_is_test = ct_suite.get('test', true)
  ct_links = declare_dependency(
    link_whole: ct_libraries.get(ct_fields[0], []),
    dependencies: [ct_dep, ct_suite.get('dependencies', [])],
  )

  ct_stamped = custom_target(
    ct_target + '.stamp',
    input: ct_suite['source'],
    output: [ct_target + '.tests.c', ct_target + '.kernels.' + ct_dep.get_variable('kernels_suffix')],
    depfile: ct_target + '.d',
    command: [
      ct_command,
      ['stamp', '@INPUT@', '@OUTPUT@', '@DEPFILE@', '--variant=' + ct_fields[1]],
      ct_suite.get('args', []),
    ],
  )
  ct_executable = executable(
    ct_target,
    ct_stamped,
    c_args: ct_suite.get('args', []),
    dependencies: ct_links,
    implicit_include_directories: false,
    # The host backend finds a kernel's shared memory by its section, which LTO would lose.
    override_options: ['b_lto=false'],
    build_by_default: ct_is_test,
  )
  cuterion_executables += {ct_target: ct_executable}
  cuterion_variants += {
    ct_target: declare_dependency(
      objects: ct_executable.extract_all_objects(recursive: false),
      dependencies: ct_links,
    ),
  }

  if ct_is_test
    test(
      ct_target,
      ct_executable,
      args: '--harness',
      protocol: 'tap',
      suite: ct_fields[3] == '' ? [] : ct_fields[3].split(','),
      # The runner times each case.
      timeout: 0,
      # Contexts that share a GPU take longer together than in turn.
      is_parallel: ct_backend == 'host',
    )
  endif
endforeach

foreach ct_tool : ['memcheck', 'racecheck', 'initcheck', 'synccheck']
  add_test_setup(
    ct_tool,
    exe_wrapper: [ct_command, 'sanitize', ct_tool],
    exclude_suites: ['scripts', 'large'],
  )
endforeach
