# These build their own copies of the suites, so they need the libraries alone.
sanitizers = get_option('b_sanitize')
foreach name, suite : {
  'faults': 'scripts',
  # The 'sanitize' setup leaves out the scripts, and must run this one.
  'sanitizers': sanitizers == 'none' ? 'scripts' : 'sanitizers',
}
  test(
    name,
    python,
    args: files('../framework/harness.py', f'test_@name@.py'),
    env: {'CT_BUILD_DIR': meson.project_build_root(), 'CT_BACKEND': backend, 'CT_SANITIZE': sanitizers},
    depends: [backends[backend]['libraries'], libscan_reference],
    protocol: 'tap',
    suite: suite,
    timeout: 900,
  )
endforeach
