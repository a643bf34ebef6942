project('library', 'c', meson_version: '>=1.4')

library_dep = declare_dependency(include_directories: 'include', compile_args: '-DLIBRARY_BIAS=7')

subproject('cuterion')
cuterion_suites = {
  'scale': {'source': 'tests/scale.c', 'dependencies': library_dep},
  'later': {'source': 'tests/later.c'},
}
subdir('subprojects/cuterion/suites')
