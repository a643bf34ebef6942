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
    # What `./dev run` has time for on the simulator.
    'scan-sample': ['block_scan.', 'block_scan_corners.', 'device_scan_monotonicity.'],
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

  # For a machine that can compile CUDA and has no GPU: each scan template once, the examples, and
  # the suites that only a GPU runs. The simulator's build has compiled the rest as far as PTX.
  smoke = []
  foreach target, program : cuterion_executables
    is_scan = target.startswith('block_scan') or target.startswith('device_scan')
    is_sample = target.endswith('alg_0.mode_0') or target.contains('monotonicity')
    is_other = target.split('_')[0] in ['example', 'gpu', 'kernel', 'toolkit']
    if is_scan ? is_sample or target.contains('by_key') : is_other
      smoke += program
    endif
  endforeach
  alias_target('cuda-smoke', smoke)
endif
