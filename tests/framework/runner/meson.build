runner_internals = ['-I' + (meson.project_source_root() / 'framework'), '-D_GNU_SOURCE']

cuterion_suites += {
  'runner_tags': {'source': files('tags.c'), 'args': runner_internals},
  'runner_plain': {'source': files('plain.c'), 'test': false},
}
script_tests += {
  'runner_criterion': {'script': files('test_criterion.py'), 'needs': ['runner_plain']},
}

# The rest starts hundreds of executors and is the same for every backend.
if 'host' in backends
  fake_devices = declare_dependency(
    link_args: [
      '-Wl,--wrap=ct_backend_open',
      '-Wl,--wrap=ct_backend_device',
      '-Wl,--wrap=ct_backend_broken',
    ],
  )
  fake_counting = declare_dependency(
    link_args: ['-Wl,--wrap=ct_backend_name', '-Wl,--wrap=ct_backend_take_coverage'],
  )
  leak_args = meson.get_compiler('c').get_supported_link_arguments('-fsanitize=leak')

  fixtures = {
    'runner_assertions': {'source': files('assertions.c'), 'args': ['-O0']},
    'runner_coverage': {
      'source': files('coverage.c'),
      'args': runner_internals,
      'dependencies': fake_counting,
    },
    'runner_verdicts': {'source': files('verdicts.c'), 'args': runner_internals},
    'runner_cases': {'source': files('cases.c'), 'args': runner_internals},
    'runner_crowd': {'source': files('crowd.c')},
    'runner_devices': {
      'source': files('devices.c'),
      'args': runner_internals,
      'dependencies': fake_devices,
    },
    'runner_leak': {
      'source': files('leak.c'),
      'dependencies': declare_dependency(link_args: leak_args),
    },
    'runner_parts': {'source': files('parts.c')},
    'runner_twins': {'source': files('twins.c')},
  }
  foreach name, fixture : fixtures
    cuterion_suites += {name: fixture + {'backend': 'host', 'test': false}}
  endforeach
  script_tests += {
    'runner_coverage_files': {'script': files('test_coverage.py'), 'needs': ['runner_coverage']},
    'runner_parts_of_a_body': {'script': files('test_parts.py'), 'needs': ['runner_parts']},
    'runner_probe': {'script': files('test_probe.py'), 'needs': []},
    'runner_sanitize': {'script': files('test_sanitize.py'), 'needs': ['runner_coverage']},
    'runner_true_verdicts': {
      'script': files('test_verdicts.py'),
      'needs': ['runner_assertions', 'runner_verdicts'],
    },
    'runner_executors': {
      'script': files('test_executors.py'),
      'needs': ['runner_cases', 'runner_devices', 'runner_leak'],
    },
    'runner_failures': {'script': files('test_failures.py'), 'needs': ['runner_cases']},
    'runner_reports': {'script': files('test_reports.py'), 'needs': ['runner_cases']},
    'runner_selection': {
      'script': files('test_selection.py'),
      'needs': ['runner_cases', 'runner_twins'],
    },
    'runner_survival': {
      'script': files('test_survival.py'),
      'needs': ['runner_cases', 'runner_crowd'],
    },
  }
endif
