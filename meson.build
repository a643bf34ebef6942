project(
  'cuterion',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.4',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

subdir('tools')

framework_sources = []
subdir('gen')
subdir('framework')

if get_option('tests').disable_auto_if(meson.is_subproject()).allowed()
  cuterion_suites = {}
  script_tests = {}
  subdir('examples')
  subdir('tests')
  subdir('suites')
  subdir('tests/scripts')

  # Variants link together as well as apart: one process, and one CUDA context.
  scan_variants = []
  cub_matrix = []
  foreach target, variant : cuterion_variants
    if target.startswith('block_scan') or target.startswith('device_scan')
      scan_variants += variant
    endif
    if target.startswith('block_scan.impl_cub.')
      cub_matrix += variant
    endif
  endforeach
  executable('scan-tests', dependencies: scan_variants)
  executable('block-scan-cub', dependencies: cub_matrix, build_by_default: false)

  # Every template once, for a machine that can compile CUDA and has no time for every type.
  smoke = []
  foreach target, program : cuterion_executables
    is_sample = target.endswith('alg_0.mode_0') or target.endswith('group_complex.mode_exclusive')
    is_part = target.contains('monotonicity') or target.contains('by_key')
    if is_sample or is_part or not (target.startswith('block_scan') or target.startswith('device_scan'))
      smoke += program
    endif
  endforeach
  alias_target('cuda-smoke', smoke)
endif
