# Registers the Python tests. They run the executables of suites/, so this comes after that.
libraries = backends[backend]['libraries']
about_the_build = {
  'CT_BUILD_DIR': meson.project_build_root(),
  'CT_BACKEND': backend,
  'CT_SANITIZE': get_option('b_sanitize'),
}
foreach name, script : script_tests
  needs = []
  foreach target, program : cuterion_executables + linked
    if target.split('.')[0] in script.get('needs', []) or target in script.get('needs', [])
      needs += program
    endif
  endforeach
  is_alone = backend == 'cuda' and script.get('needs_whole_gpu', false)
  test(
    name,
    python,
    args: [files('../framework/harness.py'), script['script']],
    env: about_the_build + script.get('env', {}),
    depends: [needs, script.get('depends', []), libraries],
    protocol: 'tap',
    # One that names its suites runs under the sanitizers too.
    suite: script.get('suite', 'scripts'),
    timeout: 900,
    is_parallel: not is_alone,
    # Among the others, it would make the later ones wait for the slowest of the earlier.
    priority: is_alone ? -1 : 0,
  )
endforeach

# For a build with -Db_sanitize=address,undefined.
add_test_setup(
  'sanitize',
  env: {'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1'},
  exclude_suites: ['scripts'],
)
