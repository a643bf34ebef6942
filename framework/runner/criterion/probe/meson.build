# Checks that the installed Criterion works as the runner expects, whatever its version.

criterion_wrapped = [
  'cr_log',
  'cr_theory_main',
  'cri_assert_node_init',
  'cri_assert_node_send',
  'cri_asserts_passed_incr',
  'criterion_abort_test',
  'criterion_internal_test_main',
  'criterion_internal_test_setup',
  'criterion_internal_test_teardown',
  'criterion_send_assert',
  'criterion_skip_test',
  'criterion_test_die',
]
runner_link_args = []
foreach symbol : criterion_wrapped
  runner_link_args += '-Wl,--wrap=' + symbol
endforeach

probe = {
  'name': 'Criterion fits the runner',
  'dependencies': criterion_dep,
  'include_directories': include_directories('../../../include/cuterion/internal/mended'),
  'args': runner_link_args,
}
misfits = []
if meson.can_run_host_binaries()
  probed = cc.run(files('probe.c'), kwargs: probe)
  probe_builds = probed.compiled()
  if probe_builds and probed.returncode() != 0
    said = (probed.stdout() + probed.stderr()).strip()
    misfits += said == '' ? 'a program that uses its assertions crashed' : said.split('\n')
  endif
else
  probe_builds = cc.links(files('probe.c'), kwargs: probe)
endif
if not probe_builds
  foreach symbol : criterion_wrapped
    if not cc.has_function(symbol, dependencies: criterion_dep)
      misfits += f'its library has no function @symbol@'
    endif
  endforeach
  if misfits == []
    misfits += 'its headers lack a declaration that the runner uses; meson-log.txt names it'
  endif
endif
if misfits != []
  error(
    'Criterion @0@ does not fit Cuterion\'s runner, which is known to work with 2.4.1:\n  @1@'.format(
      criterion_dep.version(),
      '\n  '.join(misfits),
    ),
  )
endif
