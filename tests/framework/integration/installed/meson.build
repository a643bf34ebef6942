project('library', 'c', meson_version: '>=1.4')

# A header that does not exist until the build writes it.
header = custom_target(
  input: 'include/library/scale.h',
  output: 'written.h',
  command: ['cp', '@INPUT@', '@OUTPUT@'],
)
cuterion_suites = {
  'scale': {
    'source': files('tests/scale.c'),
    'include_directories': include_directories('include', '.'),
    'args': ['-DLIBRARY_BIAS=7', '-include', 'written.h'],
    'depends': header,
  },
  'later': {'source': files('tests/later.c')[0]},
}

suites = dependency('cuterion').get_variable('suites')
run_command('ln', '-sfn', suites, meson.current_source_dir() / 'cuterion-suites', check: true)
subdir('cuterion-suites')
