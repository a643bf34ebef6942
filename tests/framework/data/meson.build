data_internals = ['-I' + (meson.project_source_root() / 'framework'), '-D_GNU_SOURCE']
data_complaints = declare_dependency(link_args: '-Wl,--wrap=ct_fail_with,--wrap=ct_misuse_at')

cuterion_suites += {
  'data_types': {'source': files('types.c')},
  'data_casts': {'source': files('casts.c')},
  'data_toolkit': {'source': files('toolkit.c'), 'args': data_internals},
  'data_generators': {'source': files('generators.c'), 'args': data_internals},
  'data_buffers': {
    'source': files('buffers.c'),
    'args': data_internals + ['-DON_SIMULATOR=@0@'.format((backend == 'sim').to_int())],
  },
  'data_shapes': {'source': files('shapes.c')},
  'data_orders': {'source': files('orders.c')},
  'data_comparisons': {
    'source': files('comparisons.c'),
    'args': data_internals,
    'dependencies': data_complaints,
  },
  'data_bit_fields': {
    'source': files('bit_fields.c'),
    'args': data_internals,
    'dependencies': data_complaints,
  },
  'data_sums': {'source': files('sums.c'), 'args': data_internals, 'dependencies': data_complaints},
}
cuterion_suites += {
  'data_faults': {'source': files('faults.c'), 'test': false},
  'data_views': {'source': files('views.c'), 'test': false},
  'data_unwritten': {'source': files('unwritten.c'), 'test': false},
  'data_lifetimes': {
    'source': files('lifetimes.c'),
    'args': '-D_GNU_SOURCE',
    'dependencies': dependency('threads'),
    'test': false,
  },
}
script_tests += {
  'data_failures': {'script': files('test_failures.py'), 'needs': ['data_faults']},
  'data_unwritten_lanes': {'script': files('test_unwritten.py'), 'needs': ['data_unwritten']},
  'data_freed_memory': {'script': files('test_lifetimes.py'), 'needs': ['data_lifetimes']},
  'data_wrong_views': {'script': files('test_views.py'), 'needs': ['data_views']},
  'data_modes': {'script': files('test_modes.py'), 'needs': ['data_faults', 'data_buffers']},
}

# No backend can change these.
if 'host' in backends
  cuterion_suites += {
    'data_cases': {
      'source': files('cases.c'),
      'backend': 'host',
      'args': data_internals,
      'dependencies': declare_dependency(
        link_args: '-Wl,--wrap=ct_backend_device,--wrap=ct_memory_fill,--wrap=ct_memory_upload',
      ),
      'test': false,
    },
  }
  script_tests += {
    'data_iterations': {'script': files('test_iterations.py'), 'needs': ['data_cases']},
    'data_refusals': {'script': files('test_refusals.py'), 'needs': ['data_cases']},
    'data_toolkit_on_cpu': {'script': files('test_toolkit_on_cpu.py')},
  }
endif
