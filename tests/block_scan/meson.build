cuterion_suites += {
  'block_scan': {'source': files('matrix.c'), 'dependencies': scan_reference_dep},
  'block_scan_types': {'source': files('types.c'), 'dependencies': scan_reference_dep},
  'block_scan_corners': {'source': files('corners.c'), 'dependencies': scan_reference_dep},
}
