project(
  'cuterion',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.4',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

builds_tests = get_option('tests').disable_auto_if(meson.is_subproject()).allowed()
subdir('tools')
# gcc 13 may pass a 128-bit integer through an MMX register and leave that in use, which makes the
# next `long double` NaN.
add_project_arguments(cc.get_supported_arguments('-mno-mmx'), language: 'c')

framework_sources = []
subdir('gen')
subdir('framework')
subdir('packaging/commands')
if not meson.is_subproject()
  subdir('packaging')
endif

if builds_tests
  cuterion_suites = {}
  script_tests = {}
  subdir('examples')
  subdir('tests')
  subdir('bench')
  subdir('suites')

  # Variants link together as well as apart: one process, and one CUDA context.
  linked = {}
  foreach name, prefixes : {
    'scan-tests': ['block_scan', 'device_scan'],
    'block-scan-cub': ['block_scan.impl_cub.'],
    'block-scan-c': ['block_scan.impl_c.'],
    'stamp-linked': ['stamp_'],
  }
    variants = []
    foreach target, variant : cuterion_variants
      foreach prefix : prefixes
        variants += target.startswith(prefix) ? variant : []
      endforeach
    endforeach
    linked += {name: executable(name, dependencies: variants, build_by_default: name == 'scan-tests')}
  endforeach
  subdir('tests/scripts')

  # Every template once, for a machine that can compile CUDA and has no time for every type.
  smoke = []
  foreach target, program : cuterion_executables
    is_scan = target.startswith('block_scan') or target.startswith('device_scan')
    is_sample = target.endswith('alg_0.mode_0') or target.contains('monotonicity')
    if is_scan ? is_sample or target.contains('by_key') : not target.startswith('bench_empty')
      smoke += program
    endif
  endforeach
  alias_target('cuda-smoke', smoke)
endif
