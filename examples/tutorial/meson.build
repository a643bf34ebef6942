project('tutorial', 'c', meson_version: '>=1.4')

cuterion_suites = {
  'add': {'source': '5_variants.c'},
  'overview': {'source': 'overview.c'},
}
subdir('tests/cuterion')
