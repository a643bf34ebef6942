data_internals = [
  '-I' + (meson.project_source_root() / 'framework'),
  '-I' + meson.project_source_root(),
  '-D_GNU_SOURCE',
]

cuterion_suites += {
  'data_types': {'source': files('types.c')},
  'data_toolkit': {'source': files('toolkit.c'), 'args': data_internals},
  'data_generators': {'source': files('generators.c'), 'args': data_internals},
  'data_buffers': {'source': files('buffers.c'), 'args': data_internals},
  'data_comparisons': {
    'source': files('comparisons.c'),
    'args': data_internals,
    'dependencies': declare_dependency(link_args: '-Wl,--wrap=ct_fail_with'),
  },
}
