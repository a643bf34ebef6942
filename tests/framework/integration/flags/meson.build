project(
  'flags',
  'c',
  default_options: ['c_std=gnu11', 'b_ndebug=true', 'optimization=1', 'unity=on'],
)

add_project_arguments('-DSHAPE=4,8', '-DREMOVED', language: 'c')
here = meson.current_source_dir()
cuterion_suites = {
  'seen': {
    'source': 'seen.c',
    'dependencies': [dependency('openmp'), declare_dependency(compile_args: '-DIMPORTED=6')],
    'include_directories': include_directories('system', is_system: true),
    'args': [
      ['-iquote', here / 'quoted', '-I' + here / 'plain', '-include', here / 'forced.h'],
      ['-DTEXT="a, $b"', '-Wp,-UREMOVED'],
    ],
  },
}
subdir('suites')
